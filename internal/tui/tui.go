// Package tui is td monitor: one screen that says who is doing what, what waits
// for a person, and what is about to collide.
//
// The model is changed only on Bubble Tea's loop. All that touches the store or
// git runs beside it (see background.go) and is a call to coord. A view draws only
// the rows that are on screen, so a frame costs the same however many issues
// there are.
package tui

import (
	"context"
	"errors"
	"io"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
)

// Config is where the monitor runs, and what it starts with.
type Config struct {
	// Project says which project to open. The monitor sets its Source and Notify.
	Project coord.Options
	// Board is the board to show first, by any of its names.
	Board string
	// Interval is how often to look at what no file event tells of: whether agents
	// are alive, what is in their worktrees, and how old things are.
	Interval time.Duration

	Input  io.Reader
	Output io.Writer
}

// Nothing is drawn until a frame is due, and no frame is due while nothing changes.
const framesPerSecond = 120

// Run shows the monitor on a terminal, until the user quits or ctx ends.
func Run(ctx context.Context, cfg Config) error {
	working, stop := context.WithCancel(ctx)
	defer stop()
	m, err := newModel(working, cfg)
	if err != nil {
		return err
	}
	_, err = tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond),
		tea.WithInput(cfg.Input), tea.WithOutput(cfg.Output), tea.WithEnvironment(cfg.Project.Env)).Run()
	// A landing that is cut short has a scratch worktree to remove.
	stop()
	m.running.Wait()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

func blankModel(ctx context.Context) *model {
	w := &world{now: time.Now()}
	m := &model{
		world: w, ctx: ctx,
		board: boardView{world: w}, agents: agentsView{world: w}, reviews: reviewView{world: w}, activity: activityView{world: w},
	}
	m.tab = &m.board
	return m
}

// newModel reads enough for the first frame, and leaves the rest to Init.
func newModel(ctx context.Context, cfg Config) (*model, error) {
	m := blankModel(ctx)
	m.interval = cfg.Interval
	cfg.Project.Source, cfg.Project.Notify = journal.FromMonitor, m.notes.add
	var err error
	if m.project, err = coord.Open(cfg.Project); err != nil {
		return nil, err
	}
	if m.request.Board, err = findBoard(ctx, m.project, cfg.Board); err != nil {
		return nil, err
	}
	const tallestLane = 100
	overview, err := m.project.Monitor().Overview(ctx, coord.OverviewRequest{Board: m.request.Board, Limit: tallestLane})
	if err != nil {
		return nil, err
	}
	m.show(overview)
	return m, nil
}

func findBoard(ctx context.Context, p *coord.Project, name string) (query.BoardID, error) {
	if name == "" {
		return "", nil
	}
	boards, err := p.Boards().List(ctx)
	if err != nil {
		return "", err
	}
	board, err := query.FindBoard(boards, name)
	return board.ID, err
}
