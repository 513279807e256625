package landings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/todo"
)

// errLandedMeanwhile says that work which seemed to conflict was found to be in the base.
var errLandedMeanwhile = errors.New("the work has landed by other means")

// build merges an issue's work with its base, and returns the commit that the base is to move to.
func (turn *landingTurn) build(ctx context.Context, job landingJob) (string, api.LandMethod, error) {
	built, err := turn.merge(ctx, job)
	if err == nil && len(built.conflicts) > 0 {
		return "", "", turn.conflict(ctx, job, built.conflicts)
	}
	return built.tip, built.how, err
}

// mergedWork is the commit that has a base and an issue's work, or else the files that conflict.
type mergedWork struct {
	tip       string
	how       api.LandMethod
	conflicts []string
	// empty says that the issue's own work changes nothing there.
	empty bool
}

// merge makes the commit that a base would move to. It moves nothing, and records nothing.
func (turn *landingTurn) merge(ctx context.Context, job landingJob) (built mergedWork, err error) {
	repo, approved := turn.p.Repo, job.issue.Submission.Commit
	var commits []git.Commit
	if turn.opts.Squash {
		commits, err = repo.Commits(ctx, approved, job.base.Tip, job.base.Squashed, job.base.Upstream.Tip)
		if err != nil {
			return built, err
		}
	}
	// Upstream's commits stay as they are, and a squash goes on top of them. They also come
	// first if the merge starts above lower work, since it would pass over their changes.
	if turn.opts.Squash || job.base.Squashed != "" {
		tip, how, err := turn.takeUpstream(ctx, job)
		if err != nil {
			return built, err
		}
		if turn.opts.Squash && len(commits) == 0 {
			return mergedWork{tip: tip, how: how, empty: true}, nil
		}
		job.base.Tip = tip
	}
	merge, err := repo.Merge(ctx, job.base.Base, approved)
	built.conflicts, built.empty = merge.Conflicts, merge.Empty
	if err != nil || len(merge.Conflicts) > 0 {
		return built, err
	}
	built.tip, built.how, err = turn.commit(ctx, job, merge.Tree, commits)
	return built, err
}

// takeUpstream returns a commit that has the base, and those commits of the base's
// upstream that the issue's work builds on.
func (turn *landingTurn) takeUpstream(ctx context.Context, job landingJob) (string, api.LandMethod, error) {
	repo, tip, upstream := turn.p.Repo, job.base.Tip, job.base.Upstream
	if job.base.Remote {
		return tip, api.FastForward, nil
	}
	theirs, err := repo.ForkPoint(ctx, job.issue.Submission.Commit, upstream.Tip)
	if err != nil || theirs == "" {
		return tip, api.FastForward, err
	}
	shared, err := repo.ForkPoint(ctx, tip, theirs)
	switch {
	case err != nil:
		return "", "", err
	case shared == theirs:
		return tip, api.FastForward, nil
	case shared == tip:
		return theirs, api.FastForward, nil
	}
	merge, err := repo.Merge(ctx, git.Base{Tip: tip}, theirs)
	if err != nil {
		return "", "", err
	}
	if len(merge.Conflicts) > 0 {
		return "", "", fault.New(fault.Conflict, "%s builds on %s, which conflicts with %s in %s",
			job.issue.ID, upstream.Name, job.base.Branch, lists.JoinFirst(5, merge.Conflicts, ", ")).
			WithHint("it stays approved: merge %s into %s, then land it again", upstream.Name, job.base.Branch)
	}
	message := fmt.Sprintf("Merge %s into %s", upstream.Name, job.base.Branch)
	merged, err := repo.CommitTree(ctx, merge.Tree, message, "", tip, theirs)
	return merged, api.MergeCommit, err
}

// conflict returns an issue to its implementer, unless the conflict is not the issue's.
func (turn *landingTurn) conflict(ctx context.Context, job landingJob, conflicts []string) error {
	// This fails if it is the upstream that conflicts with the base.
	if _, _, err := turn.takeUpstream(ctx, job); err != nil {
		return err
	}
	landed, err := turn.takenWithUpperIssue(ctx, job)
	if err != nil {
		return err
	}
	if landed {
		return errLandedMeanwhile
	}
	files := lists.JoinFirst(5, conflicts, ", ")
	cause := fault.New(fault.MergeConflict, "%s conflicts with %s in %s", job.issue.ID, job.base.Name(), files)
	return turn.sendBack(ctx, job, cause)
}

// takenWithUpperIssue finds out whether the base took an issue's work in one squash with
// work that is stacked on it. Only the top of the stack matches such a squash.
func (turn *landingTurn) takenWithUpperIssue(ctx context.Context, job landingJob) (bool, error) {
	commit := job.issue.Submission.Commit
	upper, err := engine.Read(ctx, turn.p, func(t *engine.Txn) ([]todo.Issue, error) {
		waiting := t.AwaitingLanding()
		var tips []string
		for _, issue := range waiting {
			tips = append(tips, issue.Submission.Commit)
		}
		graph, err := engine.Fact(t, fmt.Sprint("waiting ", tips), func(ctx context.Context) (landing.Graph, error) {
			// Git fails if another issue's commit has been lost, which must not stop this one.
			graph, _ := t.Project.Repo.Parents(ctx, tips, job.base.Tip)
			return graph, ctx.Err()
		})
		above := graph.WithDescendants(landing.SetOf(commit))
		return slices.DeleteFunc(waiting, func(issue todo.Issue) bool {
			return issue.ID == job.issue.ID || !above[issue.Submission.Commit]
		}), err
	})
	if err != nil {
		return false, err
	}
	for _, issue := range upper {
		found, err := recogniseOne(ctx, turn.p, issue.ID)
		if found || err != nil {
			return found, err
		}
	}
	return false, nil
}
