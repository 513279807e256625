package tui

import (
	"context"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"
)

// then is a message that carries its own handling back to the loop.
type then func() tea.Cmd

// background runs work beside the loop, and then done on it.
func background[T any](m *model, work func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	finished := make(chan tea.Msg, 1)
	m.running.Go(func() {
		value, err := work(m.ctx)
		finished <- then(func() tea.Cmd { return done(value, err) })
	})
	return func() tea.Msg { return <-finished }
}

// feed is one kind of read. One runs at a time, and of those asked for meanwhile
// only the last, so answers come in order and a burst of writes costs two reads.
type feed struct {
	busy bool
	next func() tea.Cmd
	// rest is how many times as long as a read took the feed waits, until rested,
	// before another.
	rest   int
	rested time.Time
	// err is why the last read failed.
	err error
}

// fetch reads through a feed, and hands what it read to show.
func fetch[T any](m *model, f *feed, read func(context.Context) (T, error), show func(T) tea.Cmd) tea.Cmd {
	if wait := time.Until(f.rested); f.busy || wait > 0 {
		alreadyWaiting := f.busy || f.next != nil
		if f.next = func() tea.Cmd { return fetch(m, f, read, show) }; alreadyWaiting {
			return nil
		}
		return after(wait, f.resume)
	}
	f.busy, f.next = true, nil
	began := time.Now()
	return background(m, read, func(value T, err error) (cmd tea.Cmd) {
		if f.busy, f.err, f.rested = false, err, time.Now().Add(time.Duration(f.rest)*time.Since(began)); err == nil {
			cmd = show(value)
		}
		return tea.Batch(cmd, f.resume())
	})
}

func (f *feed) resume() tea.Cmd {
	next := f.next
	if f.next = nil; next == nil {
		return nil
	}
	return next()
}

// hurry ends the rest, for a read that the user is waiting for.
func (f *feed) hurry() { f.rested = time.Time{} }

func after(d time.Duration, do then) tea.Cmd {
	return tea.Tick(d, func(time.Time) tea.Msg { return do })
}

// notes collects what coord has to say beside its results, from any goroutine.
type notes struct {
	mu    sync.Mutex
	texts []string
}

func (n *notes) add(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts = append(n.texts, text)
}

func (n *notes) take() (texts []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	texts, n.texts = n.texts, nil
	return texts
}
