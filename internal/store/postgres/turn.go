package postgres

import (
	"context"
	"hash/fnv"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/storedir"
)

const (
	// silentTurn is how long the server lets a writer keep its turn without a word. A writer that was suspended, or
	// whose network went, holds the others up for that long.
	silentTurn = 3 * time.Second
	// pingEvery is how often a writer that is slow, but running, tells the server that it is still there.
	pingEvery = silentTurn / 3
)

// Turn is a writer's turn to add to the log. Writers get theirs in the order in which they asked, so nobody starves,
// as the slowest would if all raced to add the next line. It is only a queue: what keeps the log whole is its key.
//
// A Turn must end in Release.
type Turn struct {
	// End is the last line of the log.
	End Mark

	db      *Database
	pending batch
	// mu keeps a ping apart from other uses of the connection, which is nil once the turn is over.
	mu   sync.Mutex
	conn *pgx.Conn
	ping *time.Timer
}

// TakeTurn waits for the turn to write, and returns what the log has after a line. That is one round trip.
func (d *Database) TakeTurn(ctx context.Context, after Mark) (*Turn, News, error) {
	var news News
	turn, err := d.queue(ctx, func(e *exchange) { d.askForNews(e, after, &news) })
	if err != nil {
		return nil, News{}, err
	}
	turn.End = after
	if n := len(news.Lines); n > 0 {
		turn.End = news.Lines[n-1].Mark
	}
	return turn, news, nil
}

// TakeTurnAtEnd is TakeTurn for a writer that needs to know only where the log ends. The log may be empty.
func (d *Database) TakeTurnAtEnd(ctx context.Context) (*Turn, error) {
	var end Mark
	turn, err := d.queue(ctx, func(e *exchange) { d.askForEnd(e, &end) })
	if err != nil {
		return nil, err
	}
	turn.End = end
	return turn, nil
}

// Has reports whether the log has a line. It waits for its turn to look, so the answer is final: a write that is
// still on its way to the server belongs to an earlier turn, and has been committed or dropped by then.
func (d *Database) Has(ctx context.Context, line Mark) (bool, error) {
	var found bool
	turn, err := d.queue(ctx, func(e *exchange) {
		count := e.Queue(`SELECT count(*) > 0 FROM tandem.log WHERE project = $1 AND seq = $2 AND id = $3`,
			d.project, line.Seq, line.ID)
		e.forEachRow(count, []any{&found}, func() error { return nil })
	})
	if err != nil {
		return false, err
	}
	turn.Release(ctx)
	return found, nil
}

// queue waits for a turn, and asks some questions as soon as it has it.
//
// From here, a long queue looks the same as a server that has gone. So the server is told to end each wait after a
// while, which shows that it is there, and then it is asked again with twice the time.
func (d *Database) queue(ctx context.Context, ask func(*exchange)) (*Turn, error) {
	began := time.Now()
	for wait := d.patience; ; wait *= 2 {
		conn, err := d.begin(ctx, func(conn *pgx.Conn) error {
			e := d.newExchange()
			e.patience += wait
			d.askForTurn(e, wait)
			ask(e)
			return e.run(ctx, conn)
		})
		switch {
		case err == nil:
			return d.newTurn(conn), nil
		case stateOf(err) != lockNotAvailable:
			return nil, d.explain(err)
		case time.Since(began) > storedir.LockTimeout:
			return nil, fault.New(fault.Timeout, "gave up waiting for a turn at the team's database").
				WithHint("another td is writing a great deal, as an import does; try again")
		}
	}
}

func (d *Database) askForTurn(e *exchange, wait time.Duration) {
	// At a stricter level, the statements after the lock would not see what the last writer added.
	e.Queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
	// tcp_user_timeout is for a writer that stops while the server is still sending to it, and so is not idle.
	e.Queue(`
		SELECT set_config('lock_timeout', $1, true),
			set_config('idle_in_transaction_session_timeout', $2, true),
			set_config('tcp_user_timeout', $2, true),
			CASE WHEN current_setting('synchronous_commit') = 'off' THEN set_config('synchronous_commit', 'on', true) END`,
		milliseconds(wait), milliseconds(silentTurn))
	e.Queue(`SELECT pg_advisory_xact_lock($1)`, lockKey(d.project))
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }

// lockKey gives each project a queue of its own.
func lockKey(project string) int64 {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte("tandem " + project))
	return int64(sum.Sum64())
}

func (d *Database) newTurn(conn *pgx.Conn) *Turn {
	turn := &Turn{db: d, conn: conn}
	turn.mu.Lock()
	defer turn.mu.Unlock()
	turn.ping = time.AfterFunc(pingEvery, turn.sendPing)
	return turn
}

// sendPing ignores a failure, which Commit will meet again.
func (t *Turn) sendPing() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.conn == nil {
		return
	}
	e := t.db.newExchange()
	e.Queue(`SELECT`)
	if e.run(context.Background(), t.conn) == nil {
		t.ping.Reset(pingEvery)
	}
}

// run makes an exchange within the turn.
func (t *Turn) run(ctx context.Context, e *exchange) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return e.run(ctx, t.conn)
}

// Release ends the turn, and drops whatever it has not committed. It is safe to repeat.
func (t *Turn) Release(ctx context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	conn := t.conn
	if conn == nil {
		return
	}
	t.conn = nil
	t.ping.Stop()
	const notInTransaction = 'I'
	if conn.PgConn().TxStatus() != notInTransaction {
		e := t.db.newExchange()
		e.Queue(`ROLLBACK`)
		if e.run(ctx, conn) != nil {
			hangUp(conn)
			return
		}
	}
	t.db.keep(conn)
}
