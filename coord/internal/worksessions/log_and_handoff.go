package worksessions

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Log adds a statement to every unfinished issue of the work session, or only to the one that it names.
func Log(ctx context.Context, p *engine.Project, s api.Statement) (api.WorkResult, error) {
	return changeActive(ctx, p, "ws log", func(t *engine.Txn, result *api.WorkResult) error {
		work := result.WorkSession
		targets, err := issuesToLogOn(t, work, s.Issue)
		if err != nil {
			return err
		}
		entry := journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text, WorkSession: work.ID}
		for _, issue := range targets {
			if _, err := journaling.AddStatement(t, &issue, entry); err != nil {
				return err
			}
			result.Issues = append(result.Issues, issue.ID)
		}
		return nil
	})
}

func issuesToLogOn(t *engine.Txn, work todo.WorkSession, ref string) ([]todo.Issue, error) {
	if ref == "" {
		return unfinishedIssues(t, work)
	}
	issue, err := t.FindIssue(ref)
	return []todo.Issue{issue}, err
}

// Handoff hands off every unfinished issue of the work session. As the request
// says, it also submits them, and ends the work session.
func Handoff(ctx context.Context, p *engine.Project, req api.WorkHandoff) (api.WorkResult, error) {
	return changeActive(ctx, p, "ws handoff", func(t *engine.Txn, result *api.WorkResult) error {
		work := &result.WorkSession
		unfinished, err := unfinishedIssues(t, *work)
		if err != nil {
			return err
		}
		for _, issue := range unfinished {
			_, err := journaling.RecordHandoff(t, &issue, handoffFor(t, issue.ID, work.ID, req), work.ID)
			if err != nil {
				return fmt.Errorf("%s: %w", issue.ID, err)
			}
			result.Issues = append(result.Issues, issue.ID)
			if !req.Review {
				continue
			}
			submitted, err := reviewing.SubmitOne(t, &issue, api.Submit{})
			if err != nil {
				return err
			}
			result.Results = append(result.Results, submitted)
		}
		if req.Continue {
			return nil
		}
		return markEnded(t, work)
	})
}

// handoffFor is the handoff that was given or, if that is empty, one made of what
// was logged on the issue during the work session.
func handoffFor(t *engine.Txn, issue todo.ID, work todo.WorkSessionID, req api.WorkHandoff) api.Handoff {
	handoff := api.Handoff{Handoff: req.Tidy(), Note: req.Note}
	if len(handoff.Items()) == 0 && handoff.Note == "" {
		logged := slices.DeleteFunc(t.Entries().Of(issue), func(e journal.Entry) bool { return e.WorkSession != work })
		handoff.Handoff = journal.HandoffFrom(logged)
	}
	return handoff
}

// unfinishedIssues returns the work session's issues that are neither closed nor deleted. It fails if there are none.
func unfinishedIssues(t *engine.Txn, work todo.WorkSession) ([]todo.Issue, error) {
	finished := func(issue todo.Issue) bool { return issue.Deleted() || issue.Status == todo.Closed }
	unfinished := slices.DeleteFunc(t.LoadIssues(work.Issues), finished)
	if len(unfinished) == 0 {
		return nil, fault.New(fault.InvalidInput, "work session %s has no unfinished issue", work.ID).
			WithHint("add one with: td ws tag ID")
	}
	return unfinished, nil
}
