package postgres

import (
	"context"
	"errors"
	"iter"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

var (
	// ErrFarBehind means that more is new than is worth holding in memory. Fetch it with [Database.Lines].
	ErrFarBehind = errors.New("the replica is far behind the team's database")
	// ErrLacksLine means that the database does not have the line that a [Mark] names, as after it was restored.
	ErrLacksLine = errors.New("the team's database lacks a line of the replica")
	// ErrNoProject means that the database has nothing under the project's name.
	ErrNoProject = errors.New("the team's database does not have the project")
)

// Mark names a line by its number and the id of its transaction. Two logs that have one Mark have the same history up
// to there. The zero Mark is before the first line.
type Mark struct {
	Seq int64
	ID  string
}

// Line is one line of the log, with its newline.
type Line struct {
	Mark
	Text []byte
}

// News is what a clone must hear before it reads or writes.
type News struct {
	// Lines are those that it lacks.
	Lines []Line
	// Leases are those that have not ended.
	Leases map[session.ID]Lease
}

// maxNews is how many bytes of new lines are held in memory.
const maxNews = 4 << 20

// News returns what the log has after a line, in one round trip.
func (d *Database) News(ctx context.Context, after Mark) (News, error) {
	var news News
	err := d.once(ctx, func(e *exchange) { d.askForNews(e, after, &news) })
	return news, err
}

func (d *Database) askForNews(e *exchange, after Mark, news *News) {
	*news = News{}
	size := 0
	d.askForLines(e, after, func(line Line) error {
		size += len(line.Text)
		if size > maxNews {
			return ErrFarBehind
		}
		news.Lines = append(news.Lines, line)
		return nil
	})
	news.Leases = d.askForLeases(e)
}

// errEnough ends a reading whose caller wants no more.
var errEnough = errors.New("enough")

// Lines yields all that the log has after a line, as it arrives. They are the log as it was at one moment.
func (d *Database) Lines(ctx context.Context, after Mark) iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		// This takes a connection of its own, since what has been yielded cannot be tried again on another.
		conn, err := d.connect(ctx)
		if err != nil {
			yield(Line{}, d.explain(err))
			return
		}
		defer hangUp(conn)
		e := d.newExchange()
		d.askForLines(e, after, func(line Line) error {
			if !yield(line, nil) {
				return errEnough
			}
			return nil
		})
		err = e.run(ctx, conn)
		if err != nil && !errors.Is(err, errEnough) {
			yield(Line{}, d.explain(err))
		}
	}
}

// askForLines asks for the marked line's id along with the later lines, to see that they follow what the caller has.
func (d *Database) askForLines(e *exchange, after Mark, visit func(Line) error) {
	var line Line
	var text string
	found := false
	lines := e.Queue(`
		SELECT seq, id, CASE WHEN seq > $2 THEN line ELSE '' END
		FROM tandem.log WHERE project = $1 AND seq >= $2 ORDER BY seq`, d.project, after.Seq)
	e.forEachRow(lines, []any{&line.Seq, &line.ID, &text}, func() error {
		isFirst := !found
		found = true
		if isFirst && after.Seq > 0 {
			return mustBe(line.Mark, after)
		}
		line.Text = []byte(text + "\n")
		return visit(line)
	})

	var isStandby bool
	e.forEachRow(e.Queue(`SELECT pg_is_in_recovery()`), []any{&isStandby}, func() error {
		switch {
		case isStandby:
			// A standby lags, so a read there could miss a write that was acknowledged.
			return fault.New(fault.Unreachable, "the team's database at %s is a standby", d.Address()).
				WithHint("give the address of the primary: td team join URL")
		case !found && after.Seq > 0:
			return ErrLacksLine
		case !found:
			return ErrNoProject
		default:
			return nil
		}
	})
}

func mustBe(found, wanted Mark) error {
	if found != wanted {
		return ErrLacksLine
	}
	return nil
}

// End returns the last line of the log, or the zero Mark if the database does not have the project.
func (d *Database) End(ctx context.Context) (Mark, error) {
	var end Mark
	err := d.once(ctx, func(e *exchange) { d.askForEnd(e, &end) })
	if errors.Is(err, ErrNoProject) {
		return Mark{}, nil
	}
	return end, err
}

func (d *Database) askForEnd(e *exchange, end *Mark) {
	last := e.Queue(`SELECT seq, id FROM tandem.log WHERE project = $1 ORDER BY seq DESC LIMIT 1`, d.project)
	e.forEachRow(last, []any{&end.Seq, &end.ID}, func() error { return nil })
}
