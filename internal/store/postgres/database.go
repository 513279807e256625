// Package postgres keeps a team's log, and its sessions' leases, in a PostgreSQL database.
//
// The log is a table with a row for each line, keyed by project and line number, so two writers cannot both add the
// same line. Nothing here outlives a transaction on the server: no prepared statement, no session lock and no LISTEN.
// That is what lets it work through a pooler in transaction mode.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// defaultPatience is how long a server may stay silent before it counts as unreachable, unless the URL or
	// PGCONNECT_TIMEOUT says otherwise. A hosted database that has gone to sleep wakes within a second.
	defaultPatience = 4 * time.Second
	// keepIdleFor is how long a connection is kept for the next transaction. A project has no Close, so a
	// connection must end by itself.
	keepIdleFor = 3 * time.Second
)

// Database is one project's part of a database. It connects when it has to, and is safe for concurrent use.
type Database struct {
	config   *pgx.ConnConfig
	project  string
	patience time.Duration

	mu sync.Mutex
	// idle is the connection that the last transaction left, if any. Closing ends it when it has been idle too long.
	idle    *pgx.Conn
	closing *time.Timer
	// ahead is set while ConnectAhead is at work.
	ahead *connecting
}

// connecting is a connection that is being made. Err is set before done is closed.
type connecting struct {
	done chan struct{}
	err  error
}

// Open returns a project's part of the database at a URL. It does not connect.
func Open(url, project string) (*Database, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	return &Database{config: config, project: project, patience: cmp.Or(config.ConnectTimeout, defaultPatience)}, nil
}

// ConnectAhead starts to connect for a transaction that is about to begin. Logging in takes longer than all that a
// command has to do first, so the two go on side by side.
func (d *Database) ConnectAhead() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.idle != nil || d.ahead != nil {
		return
	}
	ahead := &connecting{done: make(chan struct{})}
	d.ahead = ahead
	go func() {
		defer close(ahead.done)
		conn, err := d.connect(context.Background())
		if err == nil {
			d.keep(conn)
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		ahead.err = err
		d.ahead = nil
	}()
}

// awaitAhead waits for ConnectAhead, if that is at work, and fails as it does.
func (d *Database) awaitAhead(ctx context.Context) error {
	d.mu.Lock()
	ahead := d.ahead
	d.mu.Unlock()
	if ahead == nil {
		return nil
	}
	select {
	case <-ahead.done:
		return ahead.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// begin runs the first exchange of a transaction, and returns the connection for the rest. A connection that was kept
// may have been cut since, as by a restart of the server, so if that one fails, a new one is tried. The exchange must
// be safe to repeat.
func (d *Database) begin(ctx context.Context, first func(*pgx.Conn) error) (*pgx.Conn, error) {
	if err := d.awaitAhead(ctx); err != nil {
		return nil, err
	}
	if conn := d.takeIdle(); conn != nil {
		err := first(conn)
		if err == nil {
			return conn, nil
		}
		wasCut := conn.IsClosed() && !errors.Is(err, errSilent) && !errors.Is(err, ErrFarBehind)
		hangUp(conn)
		if !wasCut {
			return nil, err
		}
	}
	conn, err := d.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := first(conn); err != nil {
		hangUp(conn)
		return nil, err
	}
	return conn, nil
}

// once runs a transaction that is a single exchange, and safe to repeat.
func (d *Database) once(ctx context.Context, fill func(*exchange)) error {
	conn, err := d.begin(ctx, func(conn *pgx.Conn) error {
		e := d.newExchange()
		fill(e)
		return e.run(ctx, conn)
	})
	if err != nil {
		return d.explain(err)
	}
	d.keep(conn)
	return nil
}

// connect waits for a server that has no connection to spare, since most commands hold theirs for milliseconds.
func (d *Database) connect(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, d.patience)
	defer cancel()
	for {
		conn, err := pgx.ConnectConfig(ctx, d.config)
		if stateOf(err) != tooManyConnections {
			return conn, err
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// keep saves a connection for the next transaction, which would otherwise pay for connecting again.
func (d *Database) keep(conn *pgx.Conn) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.idle != nil {
		hangUp(conn)
		return
	}
	d.idle = conn
	d.closing = time.AfterFunc(keepIdleFor, d.Close)
}

func (d *Database) takeIdle() *pgx.Conn {
	d.mu.Lock()
	defer d.mu.Unlock()
	conn := d.idle
	if conn != nil {
		d.closing.Stop()
		d.idle = nil
	}
	return conn
}

// Close ends the connection that is being kept, if there is one. The Database can still be used.
func (d *Database) Close() {
	if conn := d.takeIdle(); conn != nil {
		hangUp(conn)
	}
}

// hangUp ends a connection, and with it any transaction that it had open. It waits for no reply.
func hangUp(conn *pgx.Conn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = conn.Close(ctx)
}
