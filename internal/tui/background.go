package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// callback is a message that asks the event loop to run it. It is how background work changes the model.
type callback func() tea.Cmd

// after runs a callback on the event loop once some time has passed.
func after(delay time.Duration, do callback) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return do })
}

// inBackground runs work in a goroutine, and then hands its result to done on the event loop.
func inBackground[T any](m *model, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	finished := make(chan tea.Msg, 1)
	m.running.Go(func() {
		value, err := work(m.ctx)
		finished <- callback(func() tea.Cmd { return done(value, err) })
	})
	return func() tea.Msg { return <-finished }
}

// loader runs one kind of read, one at a time. Of the reads that are asked for meanwhile it keeps
// only the last, so answers arrive in order and a burst of writes to the store costs two reads.
type loader struct {
	busy bool
	// queued is the read to run next, or nil.
	queued func() tea.Cmd
	// pauseFactor limits the share of time spent reading. At 9, a read of 10 ms is followed by a pause of 90 ms.
	pauseFactor int
	pausedUntil time.Time
	// err is why the last read failed.
	err error
}

// load runs read in the background as soon as the loader is free, and hands what it read to show.
func load[T any](m *model, l *loader, read func(context.Context) (T, error), show func(T) tea.Cmd) tea.Cmd {
	pause := time.Until(l.pausedUntil)
	if l.busy || pause > 0 {
		// The end of the running read, or the timer of an earlier queued one, will start this one.
		willBeStarted := l.busy || l.queued != nil
		l.queued = func() tea.Cmd { return load(m, l, read, show) }
		if willBeStarted {
			return nil
		}
		return after(pause, l.startQueued)
	}

	l.busy = true
	l.queued = nil
	began := time.Now()
	return inBackground(m, read, func(value T, err error) tea.Cmd {
		l.busy = false
		l.err = err
		l.pausedUntil = time.Now().Add(time.Duration(l.pauseFactor) * time.Since(began))
		if err != nil {
			return l.startQueued()
		}
		shown := show(value)
		return tea.Batch(shown, l.startQueued())
	})
}

func (l *loader) startQueued() tea.Cmd {
	read := l.queued
	if read == nil {
		return nil
	}
	l.queued = nil
	return read()
}

// endPause lets the next read start at once, for when the user is waiting for it.
func (l *loader) endPause() { l.pausedUntil = time.Time{} }

// noticeBox collects coord's notices, which arrive on any goroutine, until the event loop shows them.
type noticeBox struct {
	mu      sync.Mutex
	notices []string
}

func (b *noticeBox) add(notice string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.notices = append(b.notices, notice)
}

// drain returns the notices and empties the box.
func (b *noticeBox) drain() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	notices := b.notices
	b.notices = nil
	return notices
}
