package cli

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// emitResults prints what a command did to some issues. Like the other emit functions that take an error,
// it returns that error untouched, so it can wrap a call: a.emitResults(project.Issues().Update(ctx, req)).
func (a *app) emitResults(results []coord.Result, err error) error {
	if err != nil {
		return err
	}
	if len(results) == 0 { // For example, approve --all found nothing to approve.
		return emit(a, results, func(p *page) { p.line("No issue was changed") })
	}
	return emitEach(a, results, (*page).result)
}

func (a *app) emitResult(result coord.Result, err error) error {
	return a.emitResults([]coord.Result{result}, err)
}

// result prints what was done to one issue, such as "STARTED td-a1b2c3", and what to do next.
func (p *page) result(r coord.Result) {
	p.line("%s %s%s", strings.ToUpper(spaced(r.Action)), r.ID, resultDetail(r))
	if r.Worktree != "" && r.Action == coord.Started {
		p.line("Its code is in another worktree; carry on there: %s", r.Worktree)
	}
	justClosed := r.Action == coord.Approved || r.Action == coord.Closed
	if justClosed && r.Issue.Landing == todo.AwaitsLanding {
		p.styledLine(faint, "It waits to land: td land %s", r.ID)
	}
	p.related(r.Related)
}

// resultDetail is what follows the id on a result's line.
func resultDetail(r coord.Result) string {
	if r.Repeated {
		if r.Action == coord.Deleted || r.Action == coord.Restored {
			return " (already so)" // Being deleted is not a status.
		}
		return fmt.Sprintf(" (already %s)", r.Status)
	}
	switch r.Action {
	case coord.Started, coord.ReviewRequested:
		return fmt.Sprintf(" (session: %s)", r.Session)
	case coord.Approved:
		return fmt.Sprintf(" (reviewer: %s)", r.Session)
	case coord.Rejected, coord.Unstarted:
		return " → " + string(r.Status)
	default:
		return ""
	}
}

func (p *page) related(relatives []journal.Relative) {
	for _, relative := range relatives {
		p.line("Related: %s", relative)
	}
}
