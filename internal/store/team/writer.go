package team

import (
	"context"
	"errors"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/session"
)

// Writer is one turn at writing to the team's log. It must end in Release.
type Writer struct {
	// Renewals are the leases to renew along with the write.
	Renewals map[session.ID]time.Duration
	// Committed says that the database has the lines, whatever has failed since.
	Committed bool

	ctx  context.Context // of the transaction, since [log.Log] and [log.Authority] pass none
	team *Team
	turn *postgres.Turn
	// last is the line that was last added, by which a lost reply is settled.
	last log.Record
}

var _ log.Authority = (*Writer)(nil)

// Write waits for a turn to write, and returns what the database has after the replica's last line.
func (t *Team) Write(ctx context.Context, after postgres.Mark) (*Writer, postgres.News, error) {
	w := &Writer{ctx: ctx, team: t}
	var news postgres.News
	err := t.ask(ctx, func(ctx context.Context) (err error) {
		w.turn, news, err = t.TakeTurn(ctx, after)
		return err
	})
	if err != nil {
		return nil, news, err
	}
	return w, news, nil
}

// WriteAtEnd is Write for a clone that is about to send its history, and so may be ahead of the database.
func (t *Team) WriteAtEnd(ctx context.Context) (*Writer, error) {
	turn, err := t.TakeTurnAtEnd(ctx)
	if err != nil {
		return nil, err
	}
	return &Writer{ctx: ctx, team: t, turn: turn}, nil
}

// End is the last line that the database had when the turn began.
func (w *Writer) End() postgres.Mark { return w.turn.End }

// Release ends the turn. It is safe to repeat.
func (w *Writer) Release() { w.turn.Release(w.ctx) }

// Add implements [log.Authority].
func (w *Writer) Add(record log.Record, text []byte) error {
	w.last = record
	return asConflict(w.turn.Add(w.ctx, postgres.Line{Mark: MarkOf(record), Text: text}))
}

// Commit implements [log.Authority]. If no answer comes, it asks the database whether it has the lines.
func (w *Writer) Commit() error {
	err := w.turn.Commit(w.ctx, w.team.renewal(w.Renewals))
	w.Release()
	if errors.Is(err, postgres.ErrReplyLost) {
		w.team.dirs.Trace("settling a write", "id", w.last.ID, "err", err)
		err = w.settle()
	}
	w.Committed = err == nil
	return asConflict(err)
}

// asConflict has a write that certainly did not happen tried again, as if another writer had come first.
func asConflict(err error) error {
	if errors.Is(err, postgres.ErrTurnLost) {
		return log.ErrConflict
	}
	return err
}

// settleFor is how long a server gets to come back, as from a restart, before a write's outcome is given as unknown.
const settleFor = 3 * time.Second

// settle returns nil if the write arrived, and [postgres.ErrTurnLost] if it never will.
func (w *Writer) settle() error {
	giveUpAt := time.Now().Add(settleFor)
	for {
		arrived, err := w.team.Has(w.ctx, MarkOf(w.last))
		switch {
		case err == nil && arrived:
			return nil
		case err == nil:
			return postgres.ErrTurnLost
		case w.ctx.Err() != nil || time.Now().After(giveUpAt):
			w.team.noteUnsettled(w.last)
			return fault.New(fault.OutcomeUnknown, "`%s` was sent, and may or may not have taken effect: %s",
				w.last.Command, err.Error()).
				WithHint("do not repeat it yet; once the database is back, `td status` or any other command says which")
		}
		time.Sleep(200 * time.Millisecond)
	}
}
