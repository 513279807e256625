package digest

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/session"
)

// firstLook is how far back a reader's first digest goes.
const firstLook = 24 * time.Hour

// Read returns the digest of the period since a time or, given the zero time, since the caller's last look.
func Read(ctx context.Context, p *engine.Project, since time.Time) (api.Digest, error) {
	r, err := engine.Read(ctx, p, func(t *engine.Txn) (reading, error) { return read(t, since), nil })
	if err == nil && r.complete {
		p.Store.MarkLook(r.reader, r.look)
	}
	return r.digest, err
}

// reading is a digest, and the look that its reader has then had.
type reading struct {
	digest api.Digest
	reader string
	look   store.Look
	// complete is false if something from before the period is still unseen, and the next digest must show it.
	complete bool
}

func read(t *engine.Txn, since time.Time) reading {
	r := reading{reader: readerOf(t.Me), complete: true}
	last, found := t.Project.Store.LastLook(r.reader)
	if !found {
		last.At = t.Now.Add(-firstLook)
	}
	unseen := period{since: last.At}
	// A log that was restored from a backup may end before the look did. Then only the time is of use.
	if last.Seq <= t.Seq() {
		unseen.afterSeq = last.Seq
	}
	wanted := unseen
	if !since.IsZero() {
		wanted = period{since: since}
	}

	c := newCollector(t, wanted.since)
	for record := range t.History() {
		if !wanted.has(record) {
			r.complete = !unseen.has(record)
			break
		}
		c.add(record)
	}
	dead := deadHolders(t)
	r.look = store.Look{Seq: t.Seq(), At: t.Now}
	for _, holding := range dead {
		r.look.Deaths = append(r.look.Deaths, deathKey(holding))
	}
	if since.IsZero() {
		c.addDeaths(dead, last.Deaths)
	} else {
		c.addDeaths(diedSince(dead, since, last), nil)
	}
	r.digest = c.finish()
	return r
}

// period is the end of the log. Where its start is known by number it needs no clock, and so misses nothing.
type period struct {
	since    time.Time
	afterSeq int64
}

func (p period) has(record store.Record) bool {
	if p.afterSeq > 0 {
		return record.Seq > p.afterSeq
	}
	return !record.At.Before(p.since)
}

// readerOf names whose look it is. Each of a person's terminals is a session of its own, so they share a name.
// Scripts have another, so that a nightly report does not use up what the person has yet to read.
func readerOf(s session.Session) string {
	switch {
	case s.Forced != "":
		return "name " + s.Forced
	case s.Actor.Kind.IsAgent():
		return "line " + string(s.Line)
	default:
		return fmt.Sprint(s.Actor.Kind, " of user ", os.Getuid())
	}
}
