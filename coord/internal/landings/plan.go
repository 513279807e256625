package landings

import (
	"context"
	"errors"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/todo"
)

// landingJob is an approved issue, and all that the store and the rule say of its landing.
type landingJob struct {
	issue todo.Issue
	mode  engine.LandMode
	// base knows which of the issue's commits it has by a squash.
	base engine.Base
	// baseAtSubmission is the commit that the base was at when the work was submitted, if that is on record.
	baseAtSubmission string
	// carried are the other issues that wait to land, and that would land with this one.
	carried []todo.Issue
	// request is the record of its pull request. mergedHead is that request's last commit, if gh says that it was merged.
	request    pullrequest.Record
	mergedHead string
	// othersBranch names the request's branch, as in "origin/td/ID", if someone else was seen to have pushed to it.
	othersBranch string
	// refusal is why the rule does not let it land, or nil.
	refusal error
}

// isRefused reports whether there is nothing more to find out. Once work is on a pull request, the rule may come to
// refuse it, as when the issue below it is sent back. The forge can merge it all the same, so it is still followed.
func (job landingJob) isRefused() bool {
	onForge := job.mode == engine.LandByPullRequest && job.request.Offers(job.issue.Submission)
	stillFollowed := onForge && errors.Is(job.refusal, errHeldBack)
	return job.refusal != nil && !stillFollowed
}

// planRequest plans what `td land` is asked to do with one issue.
func planRequest(t *engine.Txn, ref string, done bool) (landingJob, error) {
	issue, err := t.FindIssue(ref)
	if err != nil {
		return landingJob{}, err
	}
	if issue.Landing == todo.Landed {
		return planRepeat(t, issue, done)
	}
	// A failed landing takes the approval away, but --done may still settle it.
	settlesReturned := done && returnedByLanding(t, &issue)
	if !settlesReturned {
		if err := requireApproved(&issue); err != nil {
			return landingJob{}, err
		}
	}
	return planLanding(t, issue)
}

// presentRecord is the record of an issue's present submission, or the zero Record if it has none.
func presentRecord(t *engine.Txn, issue *todo.Issue) landing.Record {
	records := t.Issues().Submissions(issue.ID)
	present := submissions.PresentRecord(issue, records)
	if present < 0 {
		return landing.Record{}
	}
	return records[present]
}

// planLanding asks the rule about an issue's submission.
func planLanding(t *engine.Txn, issue todo.Issue) (landingJob, error) {
	job := landingJob{issue: issue, mode: t.LandMode()}
	job.request, _ = t.PullRequests().Get(issue.ID)
	commit := issue.Submission.Commit
	notFetched, err := t.FetchWork(issue.ID, issue.Submission.Worktree, commit, issue.Submission.Since)
	if err != nil {
		return job, err
	}
	if notFetched != nil {
		job.refusal = notFetched
		job.base, err = submissions.BaseOf(t, issue.Submission.Worktree)
		return job, err
	}
	exists, err := engine.Fact(t, "exists "+commit, func(ctx context.Context) (bool, error) {
		return t.Project.Repo.HasCommit(ctx, commit)
	})
	if err != nil {
		return job, err
	}
	if !exists {
		job.refusal = fault.New(fault.NotFound, "the approved commit %.7s of %s is not in this repository", commit, issue.ID).
			WithHint("fetch it; or td reopen %s and submit it again; or if it was merged: td land %s --done", issue.ID, issue.ID)
		job.base, err = submissions.BaseOf(t, issue.Submission.Worktree)
		return job, err
	}
	s, err := submissions.TakeSurvey(t, &issue, issue.Submission.Worktree, commit)
	if err != nil {
		return job, err
	}
	job.baseAtSubmission = presentRecord(t, &issue).BaseAt
	job.base, err = submissions.SquashedBelow(t, s)
	if err != nil {
		return job, err
	}
	decision := landing.Decide(s.Facts)
	job.refusal = refuseLanding(t, s, decision)
	for _, other := range t.LoadIssues(decision.Carried) {
		if other.Landing == todo.AwaitsLanding {
			job.carried = append(job.carried, other)
		}
	}
	slices.SortStableFunc(job.carried, engine.BySubmissionTime)
	return job, nil
}

// requireStillApproved refuses a landing if its issue, or one that it carries, has
// lost its approval since the landing was planned. If another clone has landed it, the landing is planned afresh.
func requireStillApproved(t *engine.Txn, job landingJob) error {
	for _, planned := range append([]todo.Issue{job.issue}, job.carried...) {
		issue, _ := t.Issues().Get(planned.ID)
		if issue.Landing == todo.Landed && planned.Landing != todo.Landed {
			return git.ErrBranchMoved
		}
		if !isApprovedAsPlanned(&issue, &planned) {
			return fault.New(fault.Conflict, "%s was reopened or deleted while it was being landed", issue.ID)
		}
	}
	return nil
}

// isApprovedAsPlanned reports whether an issue still has an approval to land the commit that a plan was made for.
func isApprovedAsPlanned(issue, planned *todo.Issue) bool {
	return submissions.ApprovedToLand(issue) && issue.Submission.Commit == planned.Submission.Commit
}

func requireApproved(issue *todo.Issue) error {
	switch {
	case issue.Status == todo.InReview:
		return fault.New(fault.ReviewRequired, "%s is not approved yet", issue.ID).
			WithHint("wait for its verdict with: td wait %s", issue.ID)
	case issue.Status != todo.Closed:
		return fault.New(fault.ReviewRequired, "%s is %s, and only approved work lands", issue.ID, issue.Status).
			WithHint("its implementer submits it with: td review %s", issue.ID)
	case !issue.Approved() || issue.Submission.Commit == "":
		return fault.New(fault.WrongStatus, "%s was closed with no approved commit, so there is nothing to land", issue.ID)
	}
	return nil
}
