package coord

import (
	"context"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Detail is all that is stored about one issue.
type Detail struct {
	todo.Issue
	// Holder is nil while nobody holds the issue.
	Holder *SessionInfo `json:"holder,omitempty"`
	// Timeline is every entry, oldest first. The next four are views of it.
	Timeline      []journal.Entry `json:"-"`
	Logs          []journal.Entry `json:"logs"`
	Handoff       *HandoffRecord  `json:"handoff,omitempty"`
	Comments      []CommentRecord `json:"comments"`
	ReviewHistory []VerdictRecord `json:"review_history"`
	Files         []todo.Link     `json:"files"`
	Dependencies  []Brief         `json:"dependencies"`
	Dependents    []Brief         `json:"dependents"`
	Children      []Brief         `json:"children"`
	// ImplementerSessions may not approve the issue, and nor may their actors.
	ImplementerSessions []session.ID `json:"implementers"`
}

// Brief is enough of an issue to mention it.
type Brief struct {
	ID       todo.ID       `json:"id"`
	Title    string        `json:"title"`
	Status   todo.Status   `json:"status"`
	Type     todo.Type     `json:"type"`
	Priority todo.Priority `json:"priority"`
}

func briefOf(i *todo.Issue) Brief { return Brief{i.ID, i.Title, i.Status, i.Type, i.Priority} }

// HandoffRecord is a handoff, with who left it and in what state.
type HandoffRecord struct {
	ID        journal.EntryID  `json:"id"`
	Issue     todo.ID          `json:"issue_id"`
	At        time.Time        `json:"timestamp"`
	Session   session.ID       `json:"session"`
	Note      string           `json:"note,omitempty"`
	Done      []string         `json:"done"`
	Remaining []string         `json:"remaining"`
	Decisions []string         `json:"decisions"`
	Uncertain []string         `json:"uncertain"`
	Git       journal.Snapshot `json:"git,omitzero"`
}

// HandoffOf presents an entry of type handoff.
func HandoffOf(e journal.Entry) *HandoffRecord {
	h := e.Handoff
	return &HandoffRecord{
		e.ID, e.Issue, e.At, e.Session, e.Text,
		listOf(h.Done), listOf(h.Remaining), listOf(h.Decisions), listOf(h.Uncertain), e.Git,
	}
}

// CommentRecord is one comment.
type CommentRecord struct {
	ID      journal.EntryID `json:"id"`
	Issue   todo.ID         `json:"issue_id"`
	Session session.ID      `json:"session_id"`
	Text    string          `json:"text"`
	At      time.Time       `json:"created_at"`
}

// VerdictRecord is one approval or rejection.
type VerdictRecord struct {
	ID           journal.EntryID     `json:"id"`
	Decision     review.Decision     `json:"decision"`
	Summary      string              `json:"summary"`
	Reviewer     session.ID          `json:"reviewer_session"`
	RequestedBy  session.ID          `json:"requested_by"`
	Independence review.Independence `json:"independence"`
	Commit       string              `json:"commit"`
	// Superseded marks a verdict that a later submission or a reopening outdated.
	Superseded bool      `json:"superseded"`
	At         time.Time `json:"created_at"`
}

// Show returns all that is stored about issues; given none, about the focus.
func (i Issues) Show(ctx context.Context, refs ...string) ([]Detail, error) {
	return read(ctx, i.p, func(t *txn) ([]Detail, error) {
		var details []Detail
		_, err := t.each(refs, func(t *txn, issue *todo.Issue) (Result, error) {
			details = append(details, t.detail(issue))
			return Result{}, nil
		})
		return details, err
	})
}

func (t *txn) detail(issue *todo.Issue) Detail {
	d := Detail{
		Issue: *issue, Timeline: t.Entries().Of(issue.ID), Files: listOf(t.Links().Of(issue.ID)),
		Logs: []journal.Entry{}, Comments: []CommentRecord{}, ReviewHistory: []VerdictRecord{},
		Dependencies: t.briefs(issue.DependsOn), Dependents: t.briefs(t.Issues().Dependents(issue.ID)),
		Children: t.briefs(t.Issues().Children(issue.ID)),
	}
	if holder, ok := t.Sessions().Get(issue.Claim.Session); ok {
		d.Holder = new(t.sessionInfo(holder))
	}
	for _, party := range issue.Implementers {
		d.ImplementerSessions = append(d.ImplementerSessions, party.Session)
	}
	d.ImplementerSessions = listOf(distinct(d.ImplementerSessions))
	if last, ok := journal.LastHandoff(d.Timeline); ok {
		d.Handoff = HandoffOf(last)
	}
	for _, entry := range d.Timeline {
		d.add(entry)
	}
	return d
}

func (d *Detail) add(e journal.Entry) {
	switch e.Type {
	case journal.Opened, journal.HandedOff, journal.Checkpoint:
		return
	case journal.Comment:
		if e.Stands() {
			d.Comments = append(d.Comments, CommentRecord{e.ID, e.Issue, e.Session, e.Text, e.At})
		}
		return
	case journal.Submitted, journal.Reopened:
		for i := range d.ReviewHistory {
			d.ReviewHistory[i].Superseded = true
		}
	case journal.Reviewed:
		v := e.Verdict
		d.ReviewHistory = append(d.ReviewHistory,
			VerdictRecord{e.ID, v.Decision, e.Text, e.Session, v.RequestedBy, v.Independence, v.Commit, !e.Stands(), e.At})
	}
	if e.Text = e.Sentence(); !e.Dismissed {
		d.Logs = append(d.Logs, e)
	}
}

func (t *txn) briefs(ids []todo.ID) []Brief {
	briefs := []Brief{}
	for _, issue := range t.load(ids) {
		if !issue.Deleted() {
			briefs = append(briefs, briefOf(&issue))
		}
	}
	return briefs
}
