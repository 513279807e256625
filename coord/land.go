package coord

import (
	"context"
	"errors"
	"fmt"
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
// implementer, and fails with the code merge_conflict or check_failed. If the check
// fails on the base too, the code is check_broken and the approval stands.
func (l Landings) Land(ctx context.Context, ref string, opts LandRequest) (Landing, error) {
	turn, err := l.turn(ctx, opts)
	if err != nil {
		return Landing{}, err
	}
	defer turn.Close()
	turn.landLower = turn.prepareLower
	landing, err := turn.land(ctx, ref)
	if err != nil {
		return Landing{}, err
	}
	return turn.tidy(ctx, landing)[0], nil
}

// prepareLower deals with an issue that the one being landed is stacked on. A merge
// brings it along, but a squash would give its work the upper issue's title, so
// there it lands first.
func (turn *landingTurn) prepareLower(ctx context.Context, lower todo.Issue) {
	if !turn.opts.Squash {
		// If this fails, the lower issue still lands with the upper one.
		_, _ = turn.p.Landings().recogniseOne(ctx, lower.ID)
		return
	}
	landing, err := turn.land(ctx, string(lower.ID))
	switch {
	case err == nil:
		turn.p.notify(fmt.Sprintf("landed %s first, on %s at %.7s", lower.ID, landing.Base, landing.Tip))
	case !errors.Is(err, errHeldBack):
		turn.p.notify(fmt.Sprintf("%s could not land first: %s", lower.ID, err))
	}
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
	for len(waiting) > 0 && ctx.Err() == nil {
		round := turn.landRound(ctx, waiting)
		landings = append(landings, round.settled...)
		// What has just landed may be what the others wait for, or may mend the check.
		if !slices.ContainsFunc(round.settled, func(landing Landing) bool { return landing.Landed }) {
			landings = append(landings, round.refusals...)
			break
		}
		waiting = round.heldBack
	}
	return turn.tidy(ctx, landings...), ctx.Err()
}

// landingRound is the outcome of giving each waiting issue one turn.
type landingRound struct {
	// settled are the outcomes that another round would not change.
	settled []Landing
	// heldBack are the issues to try again, and refusals are their outcomes so far.
	heldBack []todo.Issue
	refusals []Landing
}

func (turn *landingTurn) landRound(ctx context.Context, waiting []todo.Issue) landingRound {
	var round landingRound
	landOne := func(ctx context.Context, issue todo.Issue) {
		landing, err := turn.land(ctx, string(issue.ID))
		landing.Repeated = false // it came along with an earlier one
		if err != nil {
			landing = Landing{ID: issue.ID, Commit: issue.Submission.Commit, Error: fault.From(err)}
		}
		if errors.Is(err, errHeldBack) || fault.Is(err, fault.CheckBroken) {
			round.heldBack = append(round.heldBack, issue)
			round.refusals = append(round.refusals, landing)
		} else {
			round.settled = append(round.settled, landing)
		}
	}
	for _, issue := range waiting {
		delete(turn.tried, issue.ID)
	}
	turn.landLower = landOne
	for _, issue := range waiting {
		if !turn.tried[issue.ID] {
			landOne(ctx, issue)
		}
	}
	return round
}

// awaitingLanding lists issues in the order of their submission.
func (t *txn) awaitingLanding() []todo.Issue {
	waiting := t.unsettledWhere(func(issue *todo.Issue) bool { return issue.Landing == todo.AwaitsLanding })
	slices.SortStableFunc(waiting, bySubmissionTime)
	return waiting
}

// unsettledWhere returns the unsettled issues that keep accepts. Only they take memory.
func (t *txn) unsettledWhere(keep func(*todo.Issue) bool) []todo.Issue {
	var kept []todo.Issue
	for issue := range t.Issues().Scan(false) {
		if keep(issue) {
			kept = append(kept, *issue)
		}
	}
	return kept
}
