package postgres

import (
	"context"
	"time"

	"github.com/tandem/tandem/session"
)

// Lease shows other clones that a session is alive. Its times are the server's, so no clone's clock matters.
type Lease struct {
	// Clone is the id of the clone that renewed it last.
	Clone string
	// Silence is the time since then.
	Silence time.Duration
}

// Renewal is a clone's word on how long its sessions are to count as alive. The zero Renewal says nothing.
type Renewal struct {
	Clone, Host string
	// Lengths has each session's lease, from now. Zero ends one at once.
	Lengths map[session.ID]time.Duration
}

// askForLeases returns a map that the exchange fills with the leases that have not ended.
func (d *Database) askForLeases(e *exchange) map[session.ID]Lease {
	leases := map[session.ID]Lease{}
	var id, clone string
	var silence float64
	// The function now() would give the time before the wait for a turn.
	current := e.Queue(`
		SELECT session, clone, date_part('epoch', clock_timestamp() - renewed_at)
		FROM tandem.leases WHERE project = $1 AND ends_at > clock_timestamp()`, d.project)
	e.forEachRow(current, []any{&id, &clone, &silence}, func() error {
		leases[session.ID(id)] = Lease{Clone: clone, Silence: seconds(silence)}
		return nil
	})
	return leases
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// Renew renews leases outside any write. It needs no turn.
func (d *Database) Renew(ctx context.Context, renewal Renewal) error {
	return d.once(ctx, func(e *exchange) {
		// A renewal that a crash loses is made again soon, so it is not worth waiting for the disk.
		e.Queue(`SELECT set_config('synchronous_commit', 'off', true)`)
		d.askToRenew(e, renewal)
	})
}

func (d *Database) askToRenew(e *exchange, renewal Renewal) {
	if len(renewal.Lengths) == 0 {
		return
	}
	var sessions []string
	var lengths []float64
	for id, length := range renewal.Lengths {
		sessions = append(sessions, string(id))
		lengths = append(lengths, length.Seconds())
	}
	// The clone's row comes first. Its lock puts one clone's renewals in a line, so that they cannot deadlock.
	// The row is missing if the database was restored to before the clone joined.
	d.askToEnrol(e, renewal.Clone, renewal.Host)
	e.Queue(`DELETE FROM tandem.leases WHERE project = $1 AND clone = $2 AND ends_at < clock_timestamp()`,
		d.project, renewal.Clone)
	e.Queue(`
		INSERT INTO tandem.leases (project, clone, session, renewed_at, ends_at)
		SELECT $1, $2, session, clock_timestamp(), clock_timestamp() + length * interval '1 second'
		FROM unnest($3::text[], $4::float8[]) AS given (session, length) ORDER BY session
		ON CONFLICT (project, session) DO UPDATE
		SET clone = excluded.clone, renewed_at = excluded.renewed_at, ends_at = excluded.ends_at`,
		d.project, renewal.Clone, sessions, lengths)
}
