package landings

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file finds work that a base's upstream has taken, as by a pull request. None of it uses the network.

// NoticeUpstream marks the waiting issues whose work has arrived with a fetch. It is for everyday commands:
// unless an upstream has moved since it was last searched, it starts no process. If it fails, the issues
// go on waiting, and `land` says why.
func NoticeUpstream(ctx context.Context, p *engine.Project) {
	if p.Repo == nil || p.Visiting || !p.Repo.HasRemote() {
		return
	}
	due, err := searchesDue(ctx, p)
	if err != nil || len(due) == 0 {
		return
	}
	done := p.Store.UpstreamSearches()
	isNew := func(search string) bool { return !slices.Contains(done, search) }
	if !slices.ContainsFunc(due, isNew) {
		return
	}
	if _, err := Recognise(ctx, p); err == nil && ctx.Err() == nil {
		p.Store.MarkUpstreamSearches(due)
	}
}

// waitingWork is what the store knows of an issue that an upstream may have taken.
type waitingWork struct {
	worktree session.Worktree
	// upstreamAt is where the upstream was when the work was submitted.
	upstreamAt string
	// state has all else that could change the answer.
	state string
}

// searchesDue has a line for each waiting issue whose base's upstream has moved since it was submitted.
func searchesDue(ctx context.Context, p *engine.Project) ([]string, error) {
	var layout *engine.Layout
	waiting, err := engine.Peek(ctx, p, func(t *engine.Txn) (waiting []waitingWork, _ error) {
		for _, issue := range t.AwaitingLanding() {
			waiting = append(waiting, waitingWork{
				worktree:   issue.Submission.Worktree,
				upstreamAt: presentRecord(t, &issue).UpstreamAt,
				state:      fmt.Sprint(issue.ID, " ", issue.Submission.Commit, t.UnmetDependencies(&issue)),
			})
		}
		if len(waiting) > 0 {
			layout = t.Layout()
		}
		return waiting, nil
	})
	if err != nil {
		return nil, err
	}
	var due []string
	for _, work := range waiting {
		branch, err := layout.BaseBranch(ctx, work.worktree)
		if err != nil {
			return nil, err
		}
		upstream, err := p.Repo.Upstream(ctx, branch)
		if err != nil {
			return nil, err
		}
		if upstream.Tip != "" && upstream.Tip != work.upstreamAt {
			due = append(due, work.state+" "+upstream.Tip)
		}
	}
	return due, nil
}

// takenUpstream finds the commit at which the upstream of a local base took an issue's work.
// It is empty if there is none, and where the job is for landing on that upstream in the first place.
func takenUpstream(ctx context.Context, p *engine.Project, job landingJob) (string, error) {
	upstream := job.base.Upstream.Tip
	if upstream == "" || job.base.Remote {
		return "", nil
	}
	nothingToPull, err := p.Repo.IsAncestor(ctx, upstream, job.base.Tip)
	if err != nil || nothingToPull {
		return "", err
	}
	merged, err := p.Repo.IsAncestor(ctx, job.issue.Submission.Commit, upstream)
	if err != nil || merged {
		return upstream, err
	}
	// The base must have the work once it has pulled. Work that takes back an unpushed commit
	// matches the upstream too, which never had that commit, and yet it has still to land.
	pulled, err := planAfterPull(ctx, p, job)
	if err != nil || pulled.base.Tip == "" {
		return "", err
	}
	at, err := takenByBase(ctx, p, pulled)
	if err != nil || at == "" || pulled.base.Tip == upstream {
		return at, err
	}
	pulled.base.Tip = upstream
	return takenByBase(ctx, p, pulled)
}

// planAfterPull is a job as it would be once its base had merged its upstream.
// It is the zero job if the two have no history in common.
func planAfterPull(ctx context.Context, p *engine.Project, job landingJob) (landingJob, error) {
	fork, err := p.Repo.ForkPoint(ctx, job.base.Tip, job.base.Upstream.Tip)
	if err != nil || fork == "" {
		return landingJob{}, err
	}
	pulled, err := p.Repo.Join(ctx, []string{job.base.Tip, job.base.Upstream.Tip})
	if err != nil {
		return landingJob{}, err
	}
	return engine.Peek(ctx, p, func(t *engine.Txn) (landingJob, error) {
		t.AssumeBase(job.base.Branch, pulled)
		after := job
		after.baseAtSubmission = cmp.Or(presentRecord(t, &job.issue).UpstreamAt, job.baseAtSubmission)
		after.base, err = submissions.MergeTarget(t, &job.issue, job.issue.Submission)
		return after, err
	})
}

// upstreamHas reports whether the upstream of a local base has an issue's landed work.
func upstreamHas(t *engine.Txn, base engine.Base, issue *todo.Issue) (bool, error) {
	if base.Upstream.Tip == "" || base.Upstream.Tip == base.Tip {
		return false, nil
	}
	return submissions.BaseHas(t, base.Upstream.Tip, presentRecord(t, issue))
}
