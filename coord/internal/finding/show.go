package finding

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// BriefOf returns the few fields by which one issue is shown beside another.
func BriefOf(i *todo.Issue) api.Brief {
	return api.Brief{ID: i.ID, Title: i.Title, Status: i.Status, Type: i.Type, Priority: i.Priority, Landing: i.Landing}
}

// Show returns the details of the issues or, given none, of the caller's focus.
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

// Detail gathers all that is stored about one issue.
func Detail(t *engine.Txn, issue *todo.Issue) api.Detail {
	d := api.Detail{
		Issue:         *issue,
		Timeline:      t.Entries().Of(issue.ID),
		Files:         lists.NonNil(t.Links().Of(issue.ID)),
		Dependencies:  Briefs(t, issue.DependsOn),
		Dependents:    Briefs(t, t.Issues().Dependents(issue.ID)),
		Children:      Briefs(t, t.Issues().Children(issue.ID)),
		Logs:          []journal.Entry{},
		Comments:      []api.CommentRecord{},
		ReviewHistory: []api.VerdictRecord{},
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

// addToDetail sorts one entry of the timeline into the comments, the review history and the logs.
func addToDetail(d *api.Detail, e journal.Entry) {
	switch e.Type {
	case journal.Opened, journal.HandedOff, journal.Checkpoint:
		return
	case journal.Comment:
		if e.Stands() {
			comment := api.CommentRecord{ID: e.ID, Issue: e.Issue, Session: e.Session, Text: e.Text, At: e.At}
			d.Comments = append(d.Comments, comment)
		}
		return
	case journal.Submitted, journal.Reopened:
		// The verdicts so far were about an earlier state of the work.
		for i := range d.ReviewHistory {
			d.ReviewHistory[i].Superseded = true
		}
	case journal.Reviewed:
		d.ReviewHistory = append(d.ReviewHistory, verdictRecord(e))
	}
	if !e.Dismissed {
		e.Text = e.Sentence()
		d.Logs = append(d.Logs, e)
	}
}

func verdictRecord(e journal.Entry) api.VerdictRecord {
	return api.VerdictRecord{
		ID:           e.ID,
		Decision:     e.Verdict.Decision,
		Summary:      e.Text,
		Reviewer:     e.Session,
		RequestedBy:  e.Verdict.RequestedBy,
		Independence: e.Verdict.Independence,
		Commit:       e.Verdict.Commit,
		Superseded:   !e.Stands(),
		At:           e.At,
	}
}

// Briefs returns a brief of each issue that is not deleted.
func Briefs(t *engine.Txn, ids []todo.ID) []api.Brief {
	briefs := []api.Brief{}
	for _, issue := range t.LoadIssues(ids) {
		if !issue.Deleted() {
			briefs = append(briefs, BriefOf(&issue))
		}
	}
	return briefs
}
