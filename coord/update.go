package coord

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Update is a request to change issues.
type Update struct {
	Move
	Fields
	// Append adds the description and acceptance criteria to what is there.
	Append bool
	// Erase lets an empty text replace a full one. Without it that is refused,
	// since it is usually a slip of the shell's quoting.
	Erase bool
	// Status makes whichever move leads there, under that move's own rules.
	Status  todo.Status
	Comment string
}

// Update changes issues.
func (i Issues) Update(ctx context.Context, req Update) ([]Result, error) {
	return each(ctx, i.p, "update", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		if req.Fields != (Fields{}) {
			fields, err := req.fieldsFor(issue)
			if err == nil {
				err = t.edit(issue, fields)
			}
			if err != nil {
				return Result{}, err
			}
		}
		if req.Comment != "" {
			t.note(issue, journal.Comment, req.Comment)
		}
		if req.Status == "" {
			return t.result(Updated, issue), nil
		}
		result, err := t.moveTo(issue, req.Status, req.Move)
		result.Action = Updated
		return result, err
	})
}

func (u Update) fieldsFor(issue *todo.Issue) (Fields, error) {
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

func (t *txn) moveTo(issue *todo.Issue, status todo.Status, move Move) (Result, error) {
	switch status {
	case todo.InProgress:
		return t.start(issue, Start{Move: move, Unblock: true})
	case todo.InReview:
		return t.submit(issue, Submit{Move: move})
	case todo.Blocked:
		return t.block(issue, move)
	case todo.Closed:
		return t.close(issue, Close{Move: move})
	case todo.Open:
	default:
		return Result{}, fault.New(fault.InvalidInput, "unknown status %q", status)
	}
	switch issue.Status {
	case todo.Closed:
		return t.reopen(issue, move)
	case todo.Blocked:
		if result, err := t.unblock(issue, move); err != nil || issue.Status == todo.Open {
			return result, err
		}
	}
	return t.unstart(issue, move)
}

// AddExternal notes references to other systems, such as tickets or URLs.
func (i Issues) AddExternal(ctx context.Context, ref string, external ...string) (Result, error) {
	if len(distinct(external)) == 0 {
		return Result{}, fault.New(fault.InvalidInput, "the reference is empty")
	}
	return write(ctx, i.p, "external", func(t *txn) (Result, error) {
		issue, err := t.issue(ref)
		if err != nil {
			return Result{}, err
		}
		issue.External = distinct(slices.Concat(issue.External, external))
		return t.done(Updated, &issue), issue.Validate()
	})
}
