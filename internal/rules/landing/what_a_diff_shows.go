package landing

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/todo"
)

// ToShow returns the commits that a new submission's diff has to show: all that
// it would add, less the submissions that it is stacked on and what is only on the local
// base. A diff has only one starting point, so those are shown too where they sit on one of ours.
func ToShow(f Facts) Set {
	own := Set{}
	for commit := range f.Graph.Reach(f.Commit).Without(f.InBase()) {
		someoneElses := f.Unpushed[commit] && f.Owners[commit] != f.Issue
		if !someoneElses && !f.stackedOn(commit) {
			own[commit] = true
		}
	}
	return f.Graph.WithDescendants(own)
}

// stackedOn reports whether a commit is left to the review of another issue.
func (f Facts) stackedOn(commit string) bool {
	owner := f.Owners[commit]
	if owner == f.Issue {
		return false
	}
	return slices.ContainsFunc(f.Submissions, func(s Submission) bool {
		// Two issues that are submitted at the same commit are side by side, and both show it.
		if s.Issue == f.Issue || s.Commit == f.Commit || f.Issues[s.Issue].Finished {
			return false
		}
		return s.Shown[commit] && (s.Issue == owner || f.Graph.Has(s.Commit))
	})
}

// Branch is what is known of where an unfinished issue's commits are.
type Branch struct {
	Issue todo.ID
	// Made has the commits that git remembers being made in the issue's worktree.
	Made Set
	// Gained has the commits that its branch gained while the issue was being
	// worked on, apart from those that merges brought in.
	Gained Set
	// Shared says that the issue is in the same worktree as the one being submitted.
	Shared bool
}

// OwnerOf says which issue a commit was made for, when the issue of the branch
// mine is the first to submit it. It is that issue, unless another has a better claim.
func OwnerOf(commit string, mine Branch, others []Branch) todo.ID {
	var rivals []Branch
	for _, other := range others {
		if other.hasClaim(commit, mine) {
			rivals = append(rivals, other)
		}
	}
	if len(rivals) == 0 {
		return mine.Issue
	}
	// Of several issues in one worktree, a commit is for the last one that was
	// started before it, which is the one whose branch has gained least.
	best := slices.MinFunc(rivals, func(a, b Branch) int {
		return cmp.Or(
			trueFirst(a.Made[commit], b.Made[commit]),
			trueFirst(a.Gained[commit], b.Gained[commit]),
			cmp.Compare(len(a.Gained), len(b.Gained)),
			cmp.Compare(a.Issue, b.Issue),
		)
	})
	return best.Issue
}

func (b Branch) hasClaim(commit string, mine Branch) bool {
	gainedInstead := b.Gained[commit] && !mine.Gained[commit]
	switch {
	case b.Shared:
		return gainedInstead
	case mine.Made[commit]:
		return false
	default:
		return b.Made[commit] || gainedInstead
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
