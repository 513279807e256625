package landings

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file closes work that a forge merged while it was still in review here. That is no approval, so even the
// work's author may do it. But only a person may, and only if git shows that the upstream has the work.

// Close is [issues.Close], except that a person's closing of such work is recorded as what it is.
func Close(ctx context.Context, p *engine.Project, req api.Close) ([]api.Result, error) {
	tag, _ := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done))) // issues.Close reports a wrong one
	if tag != todo.Done || p.Repo == nil {
		return issues.Close(ctx, p, req)
	}
	return engine.Each(ctx, p, "close", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		unapproved := issue.Status == todo.InReview || returnedByLanding(t, issue)
		if !unapproved || t.Me.Actor.Kind != session.Terminal {
			return issues.CloseOne(t, issue, req)
		}
		found, err := findInUpstream(t, issue)
		if err != nil {
			return api.Result{}, err
		}
		if found.as == "" {
			return issues.CloseOne(t, issue, req)
		}
		if err := text.Check("the outcome", req.Outcome); err != nil {
			return api.Result{}, err
		}
		issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
		if err := closeAsMerged(t, issue, found, cmp.Or(req.Reason, req.Outcome)); err != nil {
			return api.Result{}, err
		}
		return t.SaveAndReport(api.Closed, issue), nil
	})
}

// markUnreviewedDone is `td land --done` for an issue that is in review. It does nothing to any other.
func markUnreviewedDone(ctx context.Context, p *engine.Project, ref string) (api.Landing, error) {
	return engine.Write(ctx, p, "land", func(t *engine.Txn) (api.Landing, error) {
		issue, err := t.FindIssue(ref)
		if err != nil || issue.Status != todo.InReview {
			return api.Landing{}, err
		}
		found, err := findInUpstream(t, &issue)
		if err != nil || found.as == "" {
			return api.Landing{}, err
		}
		if t.Me.Actor.Kind != session.Terminal {
			return api.Landing{}, fault.New(fault.ReviewRequired, "%s was merged without an approval here, "+
				"and only a person may close it so", issue.ID).WithHint("ask whoever runs this project: td close %s", issue.ID)
		}
		landing := api.Landing{
			ID: issue.ID, Landed: true, Base: found.base.Branch, Commit: issue.Submission.Commit,
			Tip: found.base.Tip, How: api.MarkedLanded, PullRequest: issue.PullRequest,
		}
		return landing, closeAsMerged(t, &issue, found, "")
	})
}

// upstreamFind is where an upstream took a submission. Its arrival is zero if it did not.
type upstreamFind struct {
	arrival
	// base has the upstream's tip as its Tip.
	base     engine.Base
	squashed bool
}

// findInUpstream looks for an issue's submission in its base's upstream. In push and pr mode, it fetches first.
func findInUpstream(t *engine.Txn, issue *todo.Issue) (upstreamFind, error) {
	p, submitted := t.Project, issue.Submission
	if submitted.Empty() || !submissions.Lands(t, issue, submitted.Worktree) {
		return upstreamFind{}, nil
	}
	layout := t.Layout()
	job := landingJob{issue: *issue, baseAtSubmission: presentRecord(t, issue).UpstreamAt}
	job.request, _ = t.PullRequests().Get(issue.ID)
	key := fmt.Sprint("in upstream ", issue.ID, submitted.Commit)
	return engine.Fact(t, key, func(ctx context.Context) (found upstreamFind, err error) {
		job.base, err = layout.Base(ctx, submitted.Worktree)
		if err != nil || job.base.Upstream.Name == "" {
			return found, err
		}
		job.base.Tip = job.base.Upstream.Tip
		if job.base.Remote {
			tip, err := p.Repo.FetchUpstream(ctx, job.base.Upstream, git.NeverPrompt)
			if err != nil {
				p.Notify(fmt.Sprintf("going by the last fetch of %s: %s", job.base.Upstream.Name, err))
			}
			job.base.Tip = cmp.Or(tip, job.base.Tip)
		}
		return searchUpstream(ctx, p, job)
	})
}

func searchUpstream(ctx context.Context, p *engine.Project, job landingJob) (upstreamFind, error) {
	found, commit := upstreamFind{base: job.base}, job.issue.Submission.Commit
	has, err := p.Repo.HasCommit(ctx, commit)
	if err != nil || !has || job.base.Tip == "" {
		return found, err
	}
	added, err := findAdditions(ctx, p, job)
	if err != nil {
		return found, err
	}
	takenAt, err := takenWhole(ctx, p, job, commit)
	if err != nil {
		return found, err
	}
	found.as, found.before = cmp.Or(added.takenAt, takenAt), job.base.Tip
	found.note = fmt.Sprintf("merged on the forge into %s while still in review here, with no approval%s",
		job.base.Upstream.Name, added)
	merged, err := p.Repo.IsAncestor(ctx, commit, job.base.Tip)
	found.squashed = !merged
	return found, err
}

// closeAsMerged closes an issue as done and landed, with no verdict.
func closeAsMerged(t *engine.Txn, issue *todo.Issue, found upstreamFind, reason string) error {
	if found.squashed {
		if err := noteSquash(t, issue, found.base.Branch); err != nil {
			return err
		}
	}
	t.LeaveNotice(issue.Claim.Session, "%s needs no more work: it was %s", issue.ID, found.note)
	t.Warn("%s was %s", issue.ID, found.note)
	t.RecordText(issue, journal.Closed, found.note+engine.ReasonSuffix(reason))
	t.Finish(issue, todo.Done)
	// These would name whoever gave a verdict on an earlier round.
	issue.MarkReviewed("", time.Time{})
	found.note = fmt.Sprintf("landed on %s as %.12s", found.base.Upstream.Name, found.as)
	return setLanded(t, issue, found.arrival)
}
