package issues

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Update sets fields, adds a comment and changes the status, as far as the request asks for each.
func Update(ctx context.Context, p *engine.Project, req api.Update) ([]api.Result, error) {
	return engine.Each(ctx, p, "update", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		if req.Fields != (api.Fields{}) {
			if err := updateFields(t, issue, req); err != nil {
				return api.Result{}, err
			}
		}
		if req.Comment != "" {
			t.RecordText(issue, journal.Comment, req.Comment)
		}
		if req.Status == "" {
			return t.Report(api.Updated, issue), nil
		}
		result, err := moveTo(t, issue, req.Status, req.Move)
		result.Action = api.Updated
		return result, err
	})
}

func updateFields(t *engine.Txn, issue *todo.Issue, req api.Update) (err error) {
	fields := req.Fields
	fields.Description, err = updatedText(req, issue.ID, "description", issue.Description, fields.Description)
	if err != nil {
		return err
	}
	fields.Acceptance, err = updatedText(req, issue.ID, "acceptance", issue.Acceptance, fields.Acceptance)
	if err != nil {
		return err
	}
	fields.Goal, err = updatedText(req, issue.ID, "goal", issue.Goal, fields.Goal)
	if err != nil {
		return err
	}
	before := *issue
	if err := saveFields(t, issue, fields); err != nil {
		return err
	}
	t.RecordChanges(&before, issue)
	return nil
}

// updatedText is the new value of a long field: the given text, or that appended to the old.
// Blank text erases a field only on request, since it is more often an unset shell variable.
func updatedText(req api.Update, id todo.ID, field, old string, given *string) (*string, error) {
	if given == nil || old == "" {
		return given, nil
	}
	if strings.TrimSpace(*given) == "" && !req.Erase {
		return nil, fault.New(fault.InvalidInput, "the new %s is empty, and would erase that of %s", field, id).
			WithHint("if you mean it: td update %s --clear %s", id, field)
	}
	if req.Append && *given != "" {
		return new(old + "\n\n" + *given), nil
	}
	return given, nil
}

// moveTo makes the move that leads to a status, so that "td update --status" obeys
// the same rules as the command for that move.
func moveTo(t *engine.Txn, issue *todo.Issue, status todo.Status, move api.Move) (api.Result, error) {
	switch status {
	case todo.Open:
		return moveToOpen(t, issue, move)
	case todo.InProgress:
		return StartOne(t, issue, api.Start{Move: move, Unblock: true})
	case todo.InReview:
		return reviewing.SubmitOne(t, issue, api.Submit{Move: move})
	case todo.Blocked:
		return blockOne(t, issue, move)
	case todo.Closed:
		return CloseOne(t, issue, api.Close{Move: move})
	default:
		return api.Result{}, fault.New(fault.InvalidInput, "unknown status %q", status)
	}
}

func moveToOpen(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Closed {
		return ReopenOne(t, issue, move)
	}
	if issue.Status == todo.Blocked {
		result, err := unblockOne(t, issue, move)
		if err != nil || issue.Status == todo.Open {
			return result, err
		}
		// It went back to its holder, so it has to be unstarted as well.
	}
	return UnstartOne(t, issue, move)
}

// AddExternal notes references to other systems, such as tickets or URLs.
func AddExternal(ctx context.Context, p *engine.Project, ref string, external ...string) (api.Result, error) {
	if len(lists.Distinct(external)) == 0 {
		return api.Result{}, fault.New(fault.InvalidInput, "the reference is empty")
	}
	return engine.Write(ctx, p, "external", func(t *engine.Txn) (api.Result, error) {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return api.Result{}, err
		}
		issue.External = lists.Distinct(slices.Concat(issue.External, external))
		if err := issue.Validate(); err != nil {
			return api.Result{}, err
		}
		return t.SaveAndReport(api.Updated, &issue), nil
	})
}
