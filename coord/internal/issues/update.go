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

// Update changes issues.
func Update(ctx context.Context, p *engine.Project, req api.Update) ([]api.Result, error) {
	return engine.Each(ctx, p, "update", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		if req.Fields != (api.Fields{}) {
			fields, err := fieldsFor(req, issue)
			if err == nil {
				err = edit(t, issue, fields)
			}
			if err != nil {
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

func fieldsFor(u api.Update, issue *todo.Issue) (api.Fields, error) {
	fields := u.Fields
	for _, long := range []struct {
		name  string
		field **string
		was   string
	}{
		{"description", &fields.Description, issue.Description},
		{"acceptance", &fields.Acceptance, issue.Acceptance},
		{"goal", &fields.Goal, issue.Goal},
	} {
		switch {
		case *long.field == nil || long.was == "":
		case strings.TrimSpace(**long.field) == "" && !u.Erase:
			return fields, fault.New(fault.InvalidInput, "the new %s is empty, and would erase that of %s", long.name, issue.ID).
				WithHint("if you mean it: td update %s --clear %s", issue.ID, long.name)
		case u.Append && **long.field != "":
			*long.field = new(long.was + "\n\n" + **long.field)
		}
	}
	return fields, nil
}

func moveTo(t *engine.Txn, issue *todo.Issue, status todo.Status, move api.Move) (api.Result, error) {
	switch status {
	case todo.InProgress:
		return StartOne(t, issue, api.Start{Move: move, Unblock: true})
	case todo.InReview:
		return reviewing.SubmitOne(t, issue, api.Submit{Move: move})
	case todo.Blocked:
		return blockOne(t, issue, move)
	case todo.Closed:
		return CloseOne(t, issue, api.Close{Move: move})
	case todo.Open:
	default:
		return api.Result{}, fault.New(fault.InvalidInput, "unknown status %q", status)
	}
	switch issue.Status {
	case todo.Closed:
		return ReopenOne(t, issue, move)
	case todo.Blocked:
		if result, err := unblockOne(t, issue, move); err != nil || issue.Status == todo.Open {
			return result, err
		}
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
		return t.SaveAndReport(api.Updated, &issue), issue.Validate()
	})
}
