package landing

import (
	"maps"

	"github.com/tandem/tandem/todo"
)

// Facts is all that is known of the commits that one issue's work would add to its base.
type Facts struct {
	// Issue is the one being submitted or landed, and Commit is the tip of its work.
	Issue  todo.ID
	Commit string
	// Graph has the commits that Commit reaches, less those of the base and its upstream.
	Graph Graph
	// Unpushed has the commits that were on the local base before the work took them in. It is empty
	// unless work lands on the upstream, since otherwise the graph has no commit of the local base.
	Unpushed Set
	// Owners says which issue a commit was made for, where one is known.
	Owners map[string]todo.ID
	// Submissions are those, of any issue, that show a commit of the graph.
	Submissions []Submission
	// Issues describes the owners and the issues of the submissions.
	Issues map[todo.ID]Issue
}

// Issue is what the rules need to know of an issue.
type Issue struct {
	// Finished says that the issue has landed, was closed with nothing to land, or was deleted.
	Finished bool
	// WaitsFor lists its dependencies that are not finished.
	WaitsFor []todo.ID
}

// Submission is one diff that was put up for review.
type Submission struct {
	Issue  todo.ID
	Commit string
	// Shown has the commits whose changes the diff shows.
	Shown Set
	State State
	// ApproverImplements lists the other issues that whoever approved it worked on.
	ApproverImplements []todo.ID
}

// State is how far a submission has come.
type State int

// The states.
const (
	// Unapproved is a submission that is in review, or was rejected, replaced or called off.
	Unapproved State = iota
	// Approved is an issue's present submission, once it is approved.
	Approved
	// LandedBefore is one that landed and that this base lacks: the base was reset, or is another branch.
	LandedBefore
	// InBase is one whose change the base has without its commits, as after a squash.
	InBase
)

// InBase returns the commits of the graph whose changes the base has already.
// A merge that passes over a commit passes over its history too, so a commit
// counts only if all of its history does.
func (f Facts) InBase() Set {
	had := Set{}
	for _, submission := range f.Submissions {
		if submission.State == InBase {
			maps.Copy(had, submission.Shown)
		}
	}
	all := f.Graph.Reach(f.Commit)
	return all.Without(f.Graph.WithDescendants(all.Without(had)))
}
