package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// interruptible is a context that ends on Ctrl-C, SIGTERM or a hangup. Unlike signal.NotifyContext, it starts
// to catch those signals only when some code first calls Done.
//
// Code that watches Done, such as td wait or a landing's check, has something to stop or clean up first. Code
// that never does, such as `td import -` while it reads stdin, would not notice the context ending, and
// Ctrl-C would seem to do nothing. There the signal keeps its default, and kills td at once. That is safe,
// since a transaction is stored whole or not at all.
type interruptible struct {
	context.Context
	catchSignals func()
}

func newInterruptible() interruptible {
	ctx, cancel := context.WithCancel(context.Background())
	return interruptible{ctx, sync.OnceFunc(func() { cancelOnSignal(cancel) })}
}

// Done starts to catch signals, and returns the channel that the first of them closes.
func (i interruptible) Done() <-chan struct{} {
	i.catchSignals()
	return i.Context.Done()
}

// cancelOnSignal calls cancel on the first signal. A second Ctrl-C then kills td, in case the clean-up hangs.
func cancelOnSignal(cancel context.CancelFunc) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	// Hangups stay caught, because a closing terminal can send several and the clean-up must still finish.
	// Under nohup they are ignored, and catching them would undo that.
	hangups := make(chan os.Signal, 1)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangups, syscall.SIGHUP)
	}
	go func() {
		select {
		case <-interrupts:
		case <-hangups:
		}
		signal.Stop(interrupts)
		cancel()
	}()
}
