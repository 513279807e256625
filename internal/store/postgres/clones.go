package postgres

import (
	"context"
	"time"
)

// Clone is a member of the team.
type Clone struct {
	ID string
	// Host is what its machine calls itself. Two machines may have one name.
	Host string
	// Silence is the time since one of its sessions last renewed a lease.
	Silence time.Duration
}

// Enrol adds a clone to the team's list, if it is not there.
func (d *Database) Enrol(ctx context.Context, id, host string) error {
	return d.once(ctx, func(e *exchange) { d.askToEnrol(e, id, host) })
}

func (d *Database) askToEnrol(e *exchange, id, host string) {
	e.Queue(`
		INSERT INTO tandem.clones (project, clone, host, seen_at) VALUES ($1, $2, $3, clock_timestamp())
		ON CONFLICT (project, clone) DO UPDATE SET host = excluded.host, seen_at = excluded.seen_at`,
		d.project, id, host)
}

// Withdraw takes a clone off the list, and ends its sessions' leases.
func (d *Database) Withdraw(ctx context.Context, id string) error {
	return d.once(ctx, func(e *exchange) {
		e.Queue(`DELETE FROM tandem.clones WHERE project = $1 AND clone = $2`, d.project, id)
		e.Queue(`DELETE FROM tandem.leases WHERE project = $1 AND clone = $2`, d.project, id)
	})
}

// Clones lists the team's clones, the most recently seen first.
func (d *Database) Clones(ctx context.Context) ([]Clone, error) {
	var clones []Clone
	err := d.once(ctx, func(e *exchange) {
		clones = nil
		var clone Clone
		var silence float64
		all := e.Queue(`
			SELECT clone, host, date_part('epoch', clock_timestamp() - seen_at)
			FROM tandem.clones WHERE project = $1 ORDER BY seen_at DESC`, d.project)
		e.forEachRow(all, []any{&clone.ID, &clone.Host, &silence}, func() error {
			clone.Silence = seconds(silence)
			clones = append(clones, clone)
			return nil
		})
	})
	return clones, err
}

// RoundTrip times an empty question, on a connection that is already open.
func (d *Database) RoundTrip(ctx context.Context) (time.Duration, error) {
	var began time.Time
	err := d.once(ctx, func(e *exchange) {
		e.Queue(`SELECT`)
		began = time.Now()
	})
	return time.Since(began), err
}
