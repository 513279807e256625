package main

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// interruptible is a context that a hangup or the first interrupt ends; a second interrupt ends the
// process. It catches signals only once something waits on it, since that takes
// two more threads. Until then there is no child or wait to clean up, and a
// transaction is safe to kill.
type interruptible struct {
	context.Context
	catch func()
}

func newInterruptible() interruptible {
	ctx, cancel := context.WithCancel(context.Background())
	return interruptible{ctx, sync.OnceFunc(func() {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
		// A closing terminal can send several hangups, so none of them counts as a second interrupt.
		// Under nohup they are ignored, and must stay so.
		hangups := make(chan os.Signal, 1)
		if !signal.Ignored(syscall.SIGHUP) {
			signal.Notify(hangups, syscall.SIGHUP)
		}
		go func() {
			select {
			case <-signals:
			case <-hangups:
			}
			signal.Stop(signals)
			cancel()
		}()
	})}
}

func (i interruptible) Done() <-chan struct{} {
	i.catch()
	return i.Context.Done()
}
