package tui

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

// Snapshot is the monitor's views at one moment, for where there is no terminal.
type Snapshot struct {
	Lanes    []SnapshotLane      `json:"lanes"`
	Queue    []coord.QueuedIssue `json:"review_queue"`
	Sessions []coord.SessionInfo `json:"sessions"`
	coord.Survey
	Activity []coord.ActivityEntry `json:"activity"`

	model *model
}

// SnapshotLane is the start of one lane of the board.
type SnapshotLane struct {
	Status todo.Status  `json:"status"`
	Total  int          `json:"total"`
	Issues []todo.Issue `json:"issues"`
}

const snapshotRows, snapshotWidth = 10, 110

// Take reads a snapshot.
func Take(ctx context.Context, cfg Config) (*Snapshot, error) {
	m, err := newModel(ctx, cfg)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Lanes: []SnapshotLane{}, Queue: m.overview.Queue, Sessions: m.overview.Sessions, model: m}
	for _, l := range m.overview.Lanes {
		s.Lanes = append(s.Lanes, SnapshotLane{l.Status, l.Total, l.Issues[:min(len(l.Issues), snapshotRows)]})
	}
	if s.Survey, err = m.project.Monitor().Survey(ctx); err != nil {
		return nil, err
	}
	if s.Activity, err = m.project.Monitor().Activity(ctx, nil, snapshotRows); err != nil {
		return nil, err
	}
	m.survey = newSurvey(s.Survey)
	m.agents.update()
	m.activity.update(s.Activity)
	if cfg.Project.Notify != nil {
		for _, note := range m.notes.take() {
			cfg.Project.Notify(note)
		}
	}
	return s, nil
}

// String is the snapshot as plain text.
func (s *Snapshot) String() string {
	m, doc := s.model, document{width: snapshotWidth}
	doc.add(joined(" · ", append([]span{plain.on(m.overview.Project)}, m.alerts()...)...)...)
	for _, l := range s.Lanes {
		doc.add()
		doc.add(laneTitle(l.Status, l.Total)...)
		for i := range l.Issues {
			doc.add(m.row(&l.Issues[i], l.Status == "", doc.width)...)
		}
		if rest := l.Total - len(l.Issues); rest > 0 {
			doc.add(plain.f("and %d more", rest))
		}
	}
	doc.lines = append(doc.lines, nil, line{plain.on("AGENTS")})
	for i := range m.agents.rows {
		doc.add(m.agents.line(&m.agents.rows[i], doc.width)...)
	}
	doc.lines = append(append(doc.lines, nil, line{plain.on("ACTIVITY")}), m.activity.latest(snapshotRows, doc.width)...)
	if m.overview.Unfinished == 0 {
		doc.lines = append(doc.lines, nil, line{plain.on(`No open issues. Begin with: td create "TITLE"`)})
	}
	var out strings.Builder
	for _, l := range doc.lines {
		out.WriteString(strings.TrimRight(ansi.Strip(paint([]line{l.fit(doc.width)})), " ") + "\n")
	}
	return out.String()
}
