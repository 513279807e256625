package finding

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func BriefOf(i *todo.Issue) api.Brief {
	return api.Brief{ID: i.ID, Title: i.Title, Status: i.Status, Type: i.Type, Priority: i.Priority}
}

// Show returns all that is stored about issues; given none, about the focus.
func Show(ctx context.Context, p *engine.Project, refs ...string) ([]api.Detail, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Detail, error) {
		var details []api.Detail
		_, err := t.Each(refs, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
			details = append(details, Detail(t, issue))
			return api.Result{}, nil
		})
		return details, err
	})
}

func Detail(t *engine.Txn, issue *todo.Issue) api.Detail {
	d := api.Detail{
		Issue: *issue, Timeline: t.Entries().Of(issue.ID), Files: lists.NonNil(t.Links().Of(issue.ID)),
		Logs: []journal.Entry{}, Comments: []api.CommentRecord{}, ReviewHistory: []api.VerdictRecord{},
		Dependencies: Briefs(t, issue.DependsOn), Dependents: Briefs(t, t.Issues().Dependents(issue.ID)),
		Children: Briefs(t, t.Issues().Children(issue.ID)),
	}
	if holder, ok := t.Sessions().Get(issue.Claim.Session); ok {
		d.Holder = new(t.SessionInfo(holder))
	}
	for _, party := range issue.Implementers {
		d.ImplementerSessions = append(d.ImplementerSessions, party.Session)
	}
	d.ImplementerSessions = lists.NonNil(lists.Distinct(d.ImplementerSessions))
	if last, ok := journal.LastHandoff(d.Timeline); ok {
		d.Handoff = api.HandoffOf(last)
	}
	for _, entry := range d.Timeline {
		addToDetail(&d, entry)
	}
	return d
}

func addToDetail(d *api.Detail, e journal.Entry) {
	switch e.Type {
	case journal.Opened, journal.HandedOff, journal.Checkpoint:
		return
	case journal.Comment:
		if e.Stands() {
			d.Comments = append(d.Comments, api.CommentRecord{ID: e.ID, Issue: e.Issue, Session: e.Session, Text: e.Text, At: e.At})
		}
		return
	case journal.Submitted, journal.Reopened:
		for i := range d.ReviewHistory {
			d.ReviewHistory[i].Superseded = true
		}
	case journal.Reviewed:
		v := e.Verdict
		d.ReviewHistory = append(d.ReviewHistory,
			api.VerdictRecord{ID: e.ID, Decision: v.Decision, Summary: e.Text, Reviewer: e.Session, RequestedBy: v.RequestedBy, Independence: v.Independence, Commit: v.Commit, Superseded: !e.Stands(), At: e.At})
	}
	if e.Text = e.Sentence(); !e.Dismissed {
		d.Logs = append(d.Logs, e)
	}
}

func Briefs(t *engine.Txn, ids []todo.ID) []api.Brief {
	briefs := []api.Brief{}
	for _, issue := range t.LoadIssues(ids) {
		if !issue.Deleted() {
			briefs = append(briefs, BriefOf(&issue))
		}
	}
	return briefs
}
