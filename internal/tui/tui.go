// Package tui is td monitor: one screen that says who is doing what, what waits
// for a person, and what is about to collide.
//
// The model is changed only on Bubble Tea's event loop. Everything that touches the
// store or git is a call to coord, made in the background (background.go, refresh.go).
// A view draws only the rows that are on screen, so a frame costs the same however
// many issues there are.
//
// The view_ files are what the user sees, the action_ files are what the user can
// change, and keys.go binds both to keys. Text is built up from a span (text in one
// style) to a line, and lines are put on a screen or into a document that scrolls.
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
	// Interval is how often to poll for what can change without a write to the store:
	// whether agents are alive, what is in their worktrees, and how old things are.
	Interval time.Duration

	Input  io.Reader
	Output io.Writer
}

// framesPerSecond is high so that a key press shows at once. Nothing is drawn while nothing changes.
const framesPerSecond = 120

// Run shows the monitor on a terminal, until the user quits or ctx ends.
func Run(ctx context.Context, cfg Config) error {
	backgroundCtx, stopBackground := context.WithCancel(ctx)
	defer stopBackground()
	m, err := newModel(backgroundCtx, cfg)
	if err != nil {
		return err
	}
	program := tea.NewProgram(m,
		tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithFPS(framesPerSecond),
		tea.WithInput(cfg.Input), tea.WithOutput(cfg.Output), tea.WithEnvironment(cfg.Project.Env))
	_, err = program.Run()

	// Wait for work that was cut short to clean up. A landing, for one, has a scratch worktree to remove.
	stopBackground()
	m.running.Wait()
	m.project.Close()
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return nil
	}
	return err
}

// blankModel returns a model that has no project and has read nothing.
func blankModel(ctx context.Context) *model {
	state := &projectState{now: time.Now()}
	m := &model{
		projectState: state,
		ctx:          ctx,
		board:        boardView{projectState: state},
		agents:       agentsView{projectState: state},
		reviews:      reviewView{projectState: state},
		activity:     activityView{projectState: state},
		digest:       digestView{projectState: state},
		runs:         runsView{projectState: state},
	}
	m.tab = &m.board
	return m
}

// newModel reads enough for the first frame, which waits for no network, and leaves the rest to Init.
func newModel(ctx context.Context, cfg Config) (*model, error) {
	m, err := openModel(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return m, m.readStart(m.project.Replica(), cfg.Board)
}

// openModel returns a model that has its project, and has read nothing.
func openModel(ctx context.Context, cfg Config) (*model, error) {
	m := blankModel(ctx)
	m.interval = cfg.Interval
	cfg.Project.Source = journal.FromMonitor
	cfg.Project.Notify = m.notices.add
	var err error
	m.project, err = coord.Open(cfg.Project)
	return m, err
}

// readStart reads the top of the board with a name.
func (m *model) readStart(p *coord.Project, board string) (err error) {
	m.request.Board, err = findBoard(m.ctx, p, board)
	if err != nil {
		// In a team, the board may be newer than the replica.
		m.request.Board, err = findBoard(m.ctx, m.project, board)
	}
	if err != nil {
		return err
	}
	// No screen shows more of a lane than this. The first refresh reads the rest.
	const firstFrameRows = 100
	overview, err := p.Monitor().Overview(m.ctx, coord.OverviewRequest{Board: m.request.Board, Limit: firstFrameRows})
	if err != nil {
		return err
	}
	m.setOverview(overview)
	return nil
}

// findBoard returns the id of the board with that name. An empty name gives the default board.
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
