package tui

import (
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

// Snapshot is the monitor's views at one moment, for where there is no terminal.
type Snapshot struct {
	Lanes    []SnapshotLane       `json:"lanes"`
	Queue    []SnapshotSubmission `json:"review_queue"`
	Sessions []coord.SessionInfo  `json:"sessions"`
	coord.Survey
	Activity  []coord.ActivityEntry `json:"activity"`
	Questions []coord.Question      `json:"questions"`
	Runs      []attempt.Slot        `json:"runs"`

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
	m, err := openModel(ctx, cfg)
	if err != nil {
		return nil, err
	}
	defer m.project.Close()
	m.readTeam(ctx)
	if m.team.offline != nil {
		m.notices.add(m.team.warning().text)
	}
	project := m.reader()
	if err := m.readStart(project, cfg.Board); err != nil {
		return nil, err
	}
	s := &Snapshot{
		Lanes: []SnapshotLane{}, Queue: []SnapshotSubmission{}, Sessions: m.overview.Sessions,
		Questions: m.overview.Questions, model: m,
	}
	m.reviews.assessments = readAssessments(ctx, project, m.reviews.nearSelection())
	for _, queued := range m.overview.Queue {
		s.Queue = append(s.Queue, SnapshotSubmission{queued, m.reviews.assessments[queued.ID]})
	}
	for _, l := range m.overview.Lanes {
		first := l.Issues[:min(len(l.Issues), snapshotRows)]
		s.Lanes = append(s.Lanes, SnapshotLane{Status: l.Status, Total: l.Total, Issues: first})
	}
	if err := s.readRest(ctx, project); err != nil {
		return nil, err
	}
	// There is no footer to show the notices in, so they go to the caller.
	if cfg.Project.Notify != nil {
		for _, notice := range m.notices.drain() {
			cfg.Project.Notify(notice)
		}
	}
	return s, nil
}

// readRest reads what the overview lacks.
func (s *Snapshot) readRest(ctx context.Context, project *coord.Project) (err error) {
	s.Survey, err = project.Monitor().Survey(ctx)
	if err != nil {
		return err
	}
	s.Activity, err = project.Monitor().Activity(ctx, nil, snapshotRows)
	if err != nil {
		return err
	}
	s.Runs, err = project.Runs().Slots(ctx)
	if err != nil {
		return err
	}
	s.model.setSurvey(s.Survey)
	s.model.activity.update(s.Activity)
	s.model.slots = s.Runs
	s.model.epics, err = readEpics(ctx, project)
	return err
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
	var questions []line
	for _, q := range s.Questions {
		questions = append(questions, questionRow(q, doc.width))
	}
	doc.lines = append(doc.lines, cutToRows(questions, snapshotRows)...)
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

	if len(s.Runs) > 0 {
		doc.add()
		doc.add(plain.text("RUNS"))
		doc.lines = append(doc.lines, m.runs.table(doc.width).lines(doc.width)...)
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
