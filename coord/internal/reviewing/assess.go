package reviewing

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Assess says what a reviewer should know of an issue's submission. It runs no check.
func Assess(ctx context.Context, p *engine.Project, ref string) (api.Assessment, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Assessment, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Assessment{}, err
		}
		return AssessOne(t, &issue)
	})
}

// Queue is [Reviewable], with an assessment of each issue.
func Queue(ctx context.Context, p *engine.Project) ([]api.AssessedIssue, error) {
	queue, err := engine.Read(ctx, p, func(t *engine.Txn) ([]api.AssessedIssue, error) {
		queue := []api.AssessedIssue{}
		for _, issue := range submissions.Reviewable(t, t.Issues().UnderWay()) {
			assessed := api.AssessedIssue{Issue: issue}
			if !hasCommit(t, &issue) {
				assessed.Assessment = assessRecord(t, &issue)
			}
			queue = append(queue, assessed)
		}
		return queue, nil
	})
	if err != nil {
		return nil, err
	}
	// Each that needs git gets a transaction of its own, since one starts again for every fact that it asks for.
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range queue {
		item := &queue[i]
		if item.Round > 0 {
			continue
		}
		group.Go(func() (err error) {
			item.Assessment, err = engine.Read(ctx, p, func(t *engine.Txn) (api.Assessment, error) {
				return AssessOne(t, &item.Issue)
			})
			return err
		})
	}
	return queue, group.Wait()
}

// AssessOne is Assess inside a use case. What git cannot tell of one submission must not hide the others, so that is
// no error.
func AssessOne(t *engine.Txn, issue *todo.Issue) (api.Assessment, error) {
	a := assessRecord(t, issue)
	if !hasCommit(t, issue) {
		return a, nil
	}
	a.SameDiffAs = sameDiffAs(t, issue)
	submitted := issue.Submission
	failure, err := t.FetchWork(issue.ID, submitted.Worktree, submitted.Commit, submitted.Since)
	if err != nil {
		return a, err
	}
	if failure != nil {
		a.Unknown = failure.Error()
		return a, nil //nolint:nilerr // one submission that cannot be fetched must not hide the others
	}
	err = assessChanges(t, issue, &a)
	if err == nil {
		err = assessMerge(t, issue, &a)
	}
	if err == nil {
		a.Stale, err = submissions.LooksStale(t, issue)
	}
	if fault.Is(err, fault.Git) {
		a.Unknown = err.Error()
		return a, nil
	}
	return a, err
}

// assessRecord is the part that needs no git.
func assessRecord(t *engine.Txn, issue *todo.Issue) api.Assessment {
	a := api.Assessment{
		Author: issue.Implementer, Check: api.CheckNone, MissedNews: t.MissedNews(issue),
		Rejections: journal.Rounds(t.Entries().Of(issue.ID)), Includes: submissions.Includes(t, issue),
	}
	a.Round = len(a.Rejections) + 1
	if issue.Rework && len(a.Rejections) > 0 {
		a.Round-- // the submission is still the one that was sent back
	}
	if author, known := t.Sessions().Get(issue.Implementer); known {
		a.AuthorName = engine.DescribeActor(author)
	}
	return a
}

// sameDiffAs lists the other unfinished issues whose latest submission is of the same changes, as after
// `td ws handoff --review`. One that was sent back counts, since its rejected code is still in this diff.
func sameDiffAs(t *engine.Txn, issue *todo.Issue) []todo.ID {
	submitted := issue.Submission
	if submitted.Empty() {
		return nil
	}
	var same []todo.ID
	for _, other := range t.Issues().UnderWay() {
		sameChanges := other.Submission.Commit == submitted.Commit && other.Submission.Since == submitted.Since
		if sameChanges && other.ID != issue.ID && other.Status != todo.Closed {
			same = append(same, other.ID)
		}
	}
	return same
}

// assessMerge says whether a submission merges with its base as that is now, and what the check said of the result.
func assessMerge(t *engine.Txn, issue *todo.Issue, a *api.Assessment) error {
	submitted, script := issue.Submission, t.Setting(engine.CheckKey)
	latest, wasChecked := t.Checks().Get(issue.ID)
	nothingToMerge := !submissions.Lands(t, issue, submitted.Worktree) && !wasChecked
	if issue.Settled() || nothingToMerge {
		return nil
	}
	base, err := submissions.BaseOf(t, submitted.Worktree)
	if err != nil {
		return err
	}
	a.Base = base.Name()
	hasBase := base.Squashed == "" && t.Project.Repo.PlainlyHas(submitted.Commit, base.Tip)
	if hasBase && script == "" {
		return nil // it cannot conflict, and there is no result to look up
	}
	merge, err := engine.Memoised(t, fmt.Sprintln("merge", submitted.Commit, base.Base), func() (git.Merge, error) {
		return previewMerge(t, issue)
	})
	a.Conflicts = merge.Conflicts
	if err != nil || len(merge.Conflicts) > 0 {
		return err
	}
	result, found := t.Checks().Of(merge.Tree, script)
	switch {
	case !found:
		a.CheckOutdated = script != "" && latest.Commit == submitted.Commit
	case result.Passed:
		a.Check = api.CheckPassed
	default:
		a.Check, a.CheckOutput, a.BaseFails = api.CheckFailed, result.Failure, result.BaseFails
	}
	return nil
}

func previewMerge(t *engine.Txn, issue *todo.Issue) (git.Merge, error) {
	repo, commit := t.Project.Repo, issue.Submission.Commit
	base, err := submissions.MergeTarget(t, issue, issue.Submission)
	if err != nil {
		return git.Merge{}, err
	}
	return engine.Fact(t, fmt.Sprintln("preview", base.Base, commit), func(ctx context.Context) (git.Merge, error) {
		if base.Tip != "" {
			return repo.PreviewMerge(ctx, base.Base, commit)
		}
		tree, err := repo.TreeOf(ctx, commit)
		return git.Merge{Tree: tree}, err
	})
}

// warnOfApproved tells an approver of what a landing would refuse or send back, and of news that the work was done
// without.
func warnOfApproved(t *engine.Txn, issue *todo.Issue) error {
	a := api.Assessment{Includes: submissions.Includes(t, issue), MissedNews: t.MissedNews(issue)}
	if hasCommit(t, issue) {
		a.SameDiffAs = sameDiffAs(t, issue)
		err := assessMerge(t, issue, &a)
		if fault.Is(err, fault.Git) {
			a.Unknown = err.Error()
		} else if err != nil {
			return err
		}
	}
	for _, warning := range a.Warnings() {
		t.Warn("%s is approved, but it %s", issue.ID, warning)
	}
	latest, _ := t.Checks().Get(issue.ID)
	if a.CheckOutdated && !latest.Passed {
		t.Warn("%s is approved, but its last check failed; its base or the command has changed since: td check %s",
			issue.ID, issue.ID)
	}
	return nil
}
