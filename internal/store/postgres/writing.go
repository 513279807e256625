package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

var (
	// ErrTurnLost means that nothing was written, because the turn ended early. Take another, and try again.
	ErrTurnLost = errors.New("lost the turn to write")
	// ErrReplyLost means that the lines were sent and no answer came. [Database.Has] says what became of them.
	ErrReplyLost = errors.New("no answer came")
)

// maxBatch is how many bytes of lines are sent in one round trip.
const maxBatch = 256 << 10

// Add queues a line for Commit. A line that the log has already takes that line's place, which is how a redaction
// reaches the database.
func (t *Turn) Add(ctx context.Context, line Line) error {
	if t.pending.size > maxBatch {
		if err := t.run(ctx, t.takePending()); err != nil {
			return t.failure(err, ErrTurnLost)
		}
	}
	t.pending.add(line, t.End)
	return nil
}

// Commit stores the lines that were added, all or none, and renews some leases. For an everyday write, that is one
// round trip.
func (t *Turn) Commit(ctx context.Context, renewal Renewal) error {
	last := t.takePending()
	t.db.askToRenew(last, renewal)
	last.Queue(`COMMIT`)
	if err := t.run(ctx, last); err != nil {
		return t.failure(err, ErrReplyLost)
	}
	return nil
}

// failure says what a failed exchange means. If the connection broke, that is given by ifCut.
func (t *Turn) failure(err, ifCut error) error {
	switch {
	case stateOf(err) == duplicateKey:
		return ErrTurnLost
	case isRefusal(err):
		return t.db.explain(err)
	default:
		return fmt.Errorf("%w: %s", ifCut, reason(err))
	}
}

// batch is the lines for one round trip.
type batch struct {
	added, replaced columns
	size            int
}

// columns are some lines, with an array for each column of the table.
type columns struct {
	seqs       []int64
	ids, texts []string
}

func (b *batch) add(line Line, end Mark) {
	into := &b.added
	if line.Seq <= end.Seq {
		into = &b.replaced
	}
	into.seqs = append(into.seqs, line.Seq)
	into.ids = append(into.ids, line.ID)
	into.texts = append(into.texts, strings.TrimSuffix(string(line.Text), "\n"))
	b.size += len(line.Text)
}

// takePending turns the lines that have not been sent into an exchange.
func (t *Turn) takePending() *exchange {
	b := t.pending
	t.pending = batch{}
	e := t.db.newExchange()
	if len(b.replaced.seqs) > 0 {
		e.Queue(`
			UPDATE tandem.log SET line = given.line FROM unnest($2::bigint[], $3::text[]) AS given (seq, line)
			WHERE project = $1 AND log.seq = given.seq AND log.line <> given.line`,
			t.db.project, b.replaced.seqs, b.replaced.texts)
	}
	if len(b.added.seqs) > 0 {
		e.Queue(`
			INSERT INTO tandem.log (project, seq, id, line)
			SELECT $1, * FROM unnest($2::bigint[], $3::text[], $4::text[])`,
			t.db.project, b.added.seqs, b.added.ids, b.added.texts)
	}
	return e
}
