package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// errSilent means that the server, or the network on the way to it, stopped answering.
var errSilent = errors.New("it stopped answering")

// exchange is some statements that are sent together, and so cost one round trip.
type exchange struct {
	pgx.Batch
	// patience is how long the server may stay silent. There is no limit on the whole, since a long history may take
	// minutes to arrive.
	patience time.Duration
	silence  *time.Timer
	cancel   context.CancelCauseFunc
}

func (d *Database) newExchange() *exchange { return &exchange{patience: d.patience} }

// run sends the statements and reads their results.
func (e *exchange) run(ctx context.Context, conn *pgx.Conn) error {
	ctx, e.cancel = context.WithCancelCause(ctx)
	defer e.cancel(nil)
	e.silence = time.AfterFunc(e.patience, func() { e.cancel(errSilent) })
	defer e.silence.Stop()

	err := conn.SendBatch(ctx, &e.Batch).Close()
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// forEachRow has a statement's rows scanned into the given variables, and calls visit after each.
func (e *exchange) forEachRow(statement *pgx.QueuedQuery, into []any, visit func() error) {
	statement.Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, into, func() error {
			e.silence.Stop() // the time that visit takes is not the server's silence
			defer e.silence.Reset(e.patience)
			err := visit()
			if err != nil {
				e.cancel(err) // or pgx would read all the remaining rows before it returned
			}
			return err
		})
		return err
	})
}
