package coord

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

// Landings merges approved commits into their base branches, one at a time across
// all processes. Only approved commits land.
type Landings struct{ p *Project }

// Landings returns the handle.
func (p *Project) Landings() Landings { return Landings{p} }

// LandRequest says how to land.
type LandRequest struct {
	// Squash makes one commit of an issue's work.
	Squash bool
	// Remove removes the workspace afterwards, if it is finished with.
	Remove bool
	// Done merges nothing, and records that the work was merged by other means.
	Done bool
	// Output receives what the land.check command prints.
	Output io.Writer
}

// Landing is how one issue's landing went.
type Landing struct {
	ID     todo.ID `json:"id"`
	Landed bool    `json:"landed"`
	Base   string  `json:"base,omitempty"`
	// Commit is the approved commit, and Tip is where the base is with it.
	Commit string     `json:"commit,omitempty"`
	Tip    string     `json:"tip,omitempty"`
	How    LandMethod `json:"how,omitempty"`
	// Repeated says that it had landed already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
	// Workspace is what became of the workspace, if its removal was asked for.
	Workspace *Removal `json:"workspace,omitempty"`
	// Error is why the issue did not land. Only LandAll sets it.
	Error *Error `json:"error,omitempty"`
}

// LandMethod is how work got onto its base.
type LandMethod string

// The methods.
const (
	FastForward   LandMethod = "fast_forward"
	MergeCommit   LandMethod = "merge"
	SquashCommit  LandMethod = "squash"
	AlreadyMerged LandMethod = "already_merged"
	MarkedLanded  LandMethod = "marked"
)

// Land merges an issue's approved commit, and nothing after it, into its base. A
// conflict or a failed check leaves the base untouched, returns the issue to its
// implementer, and fails with the code merge_conflict or check_failed.
func (l Landings) Land(ctx context.Context, ref string, opts LandRequest) (Landing, error) {
	turn, err := l.turn(ctx, opts)
	if err != nil {
		return Landing{}, err
	}
	defer turn.Close()
	landing, err := turn.land(ctx, ref)
	if err != nil {
		return Landing{}, err
	}
	return turn.tidy(ctx, landing)[0], nil
}

// LandAll lands every issue that waits to, each after those it depends or builds
// on. One that fails does not stop the others, and has its Error set.
func (l Landings) LandAll(ctx context.Context, opts LandRequest) ([]Landing, error) {
	turn, err := l.turn(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	waiting, err := read(ctx, l.p, func(t *txn) ([]todo.Issue, error) { return t.awaitingLanding(), nil })
	if err != nil {
		return nil, err
	}
	landings := []Landing{}
	// Go round while anything lands, since that may be what the others wait for.
	for progress := true; progress && ctx.Err() == nil; {
		var heldBack []todo.Issue
		var refusals []Landing
		for _, issue := range waiting {
			landing, err := turn.land(ctx, string(issue.ID))
			landing.Repeated = false // it came along with an earlier one
			if err != nil {
				landing = Landing{ID: issue.ID, Commit: issue.Submission.Commit, Error: fault.From(err)}
			}
			if errors.Is(err, errHeldBack) {
				heldBack, refusals = append(heldBack, issue), append(refusals, landing)
			} else {
				landings = append(landings, landing)
			}
		}
		if progress, waiting = len(heldBack) < len(waiting), heldBack; !progress {
			landings = append(landings, refusals...)
		}
	}
	return turn.tidy(ctx, landings...), ctx.Err()
}

// awaitingLanding lists issues in the order of their submission.
func (t *txn) awaitingLanding() []todo.Issue {
	waiting := slices.DeleteFunc(t.Issues().Unsettled(), func(issue todo.Issue) bool { return issue.Landing != todo.AwaitsLanding })
	slices.SortStableFunc(waiting, func(a, b todo.Issue) int { return a.Submission.At.Compare(b.Submission.At) })
	return waiting
}
