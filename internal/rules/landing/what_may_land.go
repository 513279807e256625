package landing

import (
	"slices"

	"github.com/tandem/tandem/todo"
)

// Obstacle is a reason why work cannot land.
type Obstacle int

// The obstacles. Of several, Decide reports the last in this list, since the
// earlier ones go away by themselves.
const (
	None Obstacle = iota
	// LandsFirst is a part of another issue's approved work. Nobody approved that
	// part without the rest, so the other issue has to land before this one.
	LandsFirst
	// NeedsApproval is a commit of an unfinished issue, which has not been approved with it.
	NeedsApproval
	// Dependency is an unfinished issue that the work depends on.
	Dependency
	// SelfApproved is a commit that only an implementer of its issue has approved.
	SelfApproved
	// Unreviewed is a commit that no approved diff shows, and that no issue will submit.
	Unreviewed
)

// Decision says whether work may land.
type Decision struct {
	Obstacle Obstacle
	// Other is the issue that is in the way, if there is one, and Commit is the
	// commit that is, if there is one.
	Other  todo.ID
	Commit string
	// Carried lists the other issues whose approved work would land along with this one's.
	Carried []todo.ID
}

// Decide is the one rule of what may land. Every commit that the landing would add
// must be in the base already by other means, or in an approved submission that
// lands whole. If the commit was made for an issue that is not finished, that
// submission must be the issue's own. Dependencies land first, or together.
func Decide(f Facts) Decision {
	var decision Decision
	for _, commit := range f.Graph.Reach(f.Commit).Without(f.InBase()).Sorted() {
		issue, obstacle := f.approvalOf(commit)
		if obstacle > decision.Obstacle {
			decision.Obstacle, decision.Other, decision.Commit = obstacle, issue, commit
		}
		if obstacle == None && issue != f.Issue && !slices.Contains(decision.Carried, issue) {
			decision.Carried = append(decision.Carried, issue)
		}
	}
	slices.Sort(decision.Carried)
	if dependency := f.missingDependency(decision.Carried); dependency != "" && decision.Obstacle < Dependency {
		return Decision{Obstacle: Dependency, Other: dependency}
	}
	if decision.Obstacle != None {
		decision.Carried = nil
	}
	return decision
}

// approvalOf returns the issue whose approval lets a commit land, or else the
// obstacle and the issue that it concerns.
func (f Facts) approvalOf(commit string) (todo.ID, Obstacle) {
	owner := f.Owners[commit]
	// While the issue that a commit was made for is unfinished, only its own approval counts.
	onlyOwner := owner != "" && owner != f.Issue && !f.Issues[owner].Finished
	var approvedBy, partOf todo.ID
	var selfApproved bool
	for _, submission := range f.Submissions {
		approvedWithIt := submission.State != Unapproved && submission.Shown[commit]
		mayCount := !onlyOwner || submission.Issue == owner
		if !approvedWithIt || !mayCount {
			continue
		}
		switch {
		case slices.Contains(submission.ApproverImplements, owner):
			selfApproved = true
		case !f.Graph.Has(submission.Commit):
			// The landing has this commit, but not the whole submission that showed it.
			if submission.State == Approved && !f.Issues[submission.Issue].Finished {
				partOf = submission.Issue
			}
		case submission.Issue == f.Issue:
			return f.Issue, None
		default:
			approvedBy = submission.Issue
		}
	}
	switch {
	case approvedBy != "":
		return approvedBy, None
	case partOf != "":
		return partOf, LandsFirst
	case onlyOwner:
		return owner, NeedsApproval
	case selfApproved:
		return owner, SelfApproved
	default:
		return owner, Unreviewed
	}
}

// missingDependency finds something that the issue, or one that it carries,
// depends on and that would not land with it.
func (f Facts) missingDependency(carried []todo.ID) todo.ID {
	for _, issue := range append([]todo.ID{f.Issue}, carried...) {
		for _, dependency := range f.Issues[issue].WaitsFor {
			if !f.landsWhole(dependency) {
				return dependency
			}
		}
	}
	return ""
}

func (f Facts) landsWhole(issue todo.ID) bool {
	return slices.ContainsFunc(f.Submissions, func(s Submission) bool {
		return s.Issue == issue && s.State == Approved && f.Graph.Has(s.Commit)
	})
}
