package coord

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// errHeldBack marks a refusal that another issue's landing may lift.
var errHeldBack = errors.New("cannot land")

const holdsUnapproved = "its history holds unapproved work of"

// commitSet is a set of commits, by hash.
type commitSet map[string]bool

func setOf(commits []git.Commit) commitSet {
	set := commitSet{}
	for _, c := range commits {
		set[c.Hash] = true
	}
	return set
}

// vet refuses a landing that comes before one it depends on, or that would bring
// another issue's unapproved work along with the commits.
func (turn *landingTurn) vet(ctx context.Context, issue *todo.Issue, commits []git.Commit) error {
	own, err := turn.p.repo.Commits(ctx, issue.Submission.Commit, issue.Submission.Since)
	if err != nil {
		return err
	}
	landing, reviewed := setOf(commits), setOf(own)
	_, err = read(ctx, turn.p, func(t *txn) (struct{}, error) {
		for _, dependency := range t.load(t.unmet(issue)) {
			if !dependency.Approved() || !landing[dependency.Submission.Commit] {
				return struct{}{}, heldBack(issue, &dependency, "it depends on")
			}
		}
		for _, other := range t.Issues().All() {
			if other.ID != issue.ID && t.smuggles(issue, &other, landing, reviewed) {
				return struct{}{}, heldBack(issue, &other, holdsUnapproved)
			}
		}
		return struct{}{}, t.vetStart(issue, landing)
	})
	return err
}

// vetStart refuses work that was begun on top of commits that another issue, in
// another worktree, has made and not yet submitted.
func (t *txn) vetStart(issue *todo.Issue, landing commitSet) error {
	timeline := t.Entries().Of(issue.ID)
	first := slices.IndexFunc(timeline, func(e journal.Entry) bool { return e.Type == journal.Started })
	if first < 0 || !landing[timeline[first].Git.Commit] {
		return nil
	}
	start := timeline[first].Git.Commit
	for _, other := range t.Issues().Unsettled() {
		claim := other.Claim
		if claim.Commit == "" || claim.Worktree == issue.Submission.Worktree {
			continue
		}
		at, err := t.head(claim.Worktree)
		if err != nil {
			return err
		}
		made, err := fact(t, "made "+at.Commit+claim.Commit, func(ctx context.Context) ([]git.Commit, error) {
			return t.p.repo.Commits(ctx, cmp.Or(at.Commit, claim.Commit), claim.Commit)
		})
		if err != nil {
			return err
		} else if setOf(made)[start] {
			return heldBack(issue, &other, holdsUnapproved)
		}
	}
	return nil
}

// smuggles reports whether landing the issue would land work of the other's that
// nobody approved. The issue's own reviewer saw the reviewed commits.
func (t *txn) smuggles(issue, other *todo.Issue, landing, reviewed commitSet) bool {
	latest := other.Submission.Commit
	if other.Approved() && landing[latest] {
		return false
	}
	neighbour := worktreeOf(other) == issue.Submission.Worktree
	if !neighbour && !landing[latest] && (latest == "" || other.Settled()) {
		return false
	}
	startedAfter := other.Claim.Commit == issue.Submission.Commit
	for _, e := range t.Entries().Of(other.ID) {
		// An issue that is over will get no review, and this one's stands in for it.
		adopted := other.Settled() && reviewed[e.Git.Commit]
		empty := startedAfter && e.Git.Commit == other.Claim.Commit
		if e.Type == journal.Submitted && landing[e.Git.Commit] && !adopted && !empty {
			return true
		}
	}
	// Between a submission and its rejection, the commits were the next issue's.
	return neighbour && other.Status == todo.InProgress && slices.ContainsFunc(t.Entries().Of(issue.ID), func(e journal.Entry) bool {
		return isRejection(e) && other.Claim.Commit == e.Verdict.Commit && other.Claim.At.Before(e.At) &&
			e.Git.Commit != e.Verdict.Commit && landing[e.Git.Commit]
	})
}

func heldBack(issue, other *todo.Issue, relation string) error {
	refuse := func(state string) *fault.Error {
		return fault.New(fault.ReviewRequired, "%w %s: %s %s, which %s", errHeldBack, issue.ID, relation, other.ID, state)
	}
	switch {
	case other.Landing == todo.AwaitsLanding && !other.Deleted():
		refusal := refuse("has yet to land").WithHint("land that first: td land %s", other.ID)
		refusal.Code = fault.UnmergedWork
		return refusal
	case other.Settled():
		return refuse("ended without it").WithHint("drop those commits, or have them reviewed with this one: td reopen %s", issue.ID)
	default:
		return refuse("is "+string(other.Status)).WithHint("once %s is approved: td land --all", other.ID)
	}
}
