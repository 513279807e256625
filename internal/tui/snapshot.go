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
	Lanes    []SnapshotLane       `json:"lanes"`
	Queue    []SnapshotSubmission `json:"review_queue"`
	Sessions []coord.SessionInfo  `json:"sessions"`
	coord.Survey
	Activity []coord.ActivityEntry `json:"activity"`

	// model lets String draw the rows as the monitor does.
	model *model
}

// SnapshotSubmission is an issue that waits for a verdict or to land. Only the first few are assessed.
type SnapshotSubmission struct {
	coord.QueuedIssue
	*coord.Assessment
}

// SnapshotLane is the start of one lane of the board.
type SnapshotLane struct {
	Status todo.Status  `json:"status"`
	Total  int          `json:"total"`
	Issues []todo.Issue `json:"issues"`
}

const (
	// snapshotRows is the most that a snapshot has of one lane, or of the activity.
	snapshotRows = 10
	// snapshotWidth is the width of its text.
	snapshotWidth = 110
)

// Take reads a snapshot.
func Take(ctx context.Context, cfg Config) (*Snapshot, error) {
	m, err := newModel(ctx, cfg)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Lanes: []SnapshotLane{}, Queue: []SnapshotSubmission{}, Sessions: m.overview.Sessions, model: m}
	m.reviews.assessments = readAssessments(ctx, m.project, m.reviews.nearSelection())
	for _, queued := range m.overview.Queue {
		s.Queue = append(s.Queue, SnapshotSubmission{queued, m.reviews.assessments[queued.ID]})
	}
	for _, l := range m.overview.Lanes {
		first := l.Issues[:min(len(l.Issues), snapshotRows)]
		s.Lanes = append(s.Lanes, SnapshotLane{Status: l.Status, Total: l.Total, Issues: first})
	}
	s.Survey, err = m.project.Monitor().Survey(ctx)
	if err != nil {
		return nil, err
	}
	s.Activity, err = m.project.Monitor().Activity(ctx, nil, snapshotRows)
	if err != nil {
		return nil, err
	}
	m.setSurvey(s.Survey)
	m.activity.update(s.Activity)
	// There is no footer to show the notices in, so they go to the caller.
	if cfg.Project.Notify != nil {
		for _, notice := range m.notices.drain() {
			cfg.Project.Notify(notice)
		}
	}
	return s, nil
}

// String is the snapshot as plain text.
func (s *Snapshot) String() string {
	doc := document{width: snapshotWidth}
	s.write(&doc)
	var out strings.Builder
	for _, l := range doc.lines {
		unstyled := ansi.Strip(render([]line{l.fit(doc.width)}))
		out.WriteString(strings.TrimRight(unstyled, " ") + "\n")
	}
	return out.String()
}

func (s *Snapshot) write(doc *document) {
	m := s.model
	headline := append([]span{plain.text(m.overview.Project)}, m.alerts()...)
	doc.add(dotted(headline...)...)
	for _, l := range s.Lanes {
		doc.add()
		doc.add(laneTitle(l.Status, l.Total)...)
		for i := range l.Issues {
			issue := &l.Issues[i]
			if assessment := m.reviews.assessments[issue.ID]; assessment != nil {
				doc.add(m.queueRow(issue, assessment, doc.width)...)
			} else {
				doc.add(m.issueRow(issue, l.Status == backlogLane, doc.width)...)
			}
		}
		if l.Total > len(l.Issues) {
			doc.add(plain.textf("and %d more", l.Total-len(l.Issues)))
		}
	}

	doc.add()
	doc.add(plain.text("AGENTS"))
	for i := range m.agents.rows {
		doc.add(m.agents.rowLine(&m.agents.rows[i], doc.width)...)
	}

	doc.add()
	doc.add(plain.text("ACTIVITY"))
	doc.lines = append(doc.lines, m.activity.summary(snapshotRows, doc.width)...)

	if m.overview.Unfinished == 0 {
		doc.add()
		doc.add(plain.text(`No open issues. Begin with: td create "TITLE"`))
	}
}
