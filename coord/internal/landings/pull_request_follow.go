package landings

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/forge"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// This file finds out what has become of a pull request.

// Followed is what came of [Follow].
type Followed struct {
	// Asked says that it used the network, which it does only in pr mode.
	Asked bool
	// Caution is that of [api.Landing].
	Caution string
}

// Follow records what has become of the pull request of an issue that waits to land. It pushes nothing and opens
// nothing.
func Follow(ctx context.Context, p *engine.Project, id todo.ID) (Followed, error) {
	waits, err := engine.Peek(ctx, p, func(t *engine.Txn) (bool, error) {
		issue, _ := t.Issues().Get(id)
		return issue.Landing == todo.AwaitsLanding && t.LandMode() == engine.LandByPullRequest, nil
	})
	if err != nil || !waits {
		return Followed{}, err
	}
	turn, err := beginTurn(ctx, p, api.LandRequest{})
	if err != nil {
		return Followed{Asked: true}, err
	}
	defer turn.Close()
	turn.onlyFollows = true
	turn.landLower = turn.prepareLower
	landing, err := turn.land(ctx, string(id))
	return Followed{Asked: true, Caution: landing.Caution}, err
}

// look asks after a request that has been opened, and fetches its branch unless gh says that it is as it was pushed.
func (pr *proposal) look(ctx context.Context) error {
	request := pr.job.request
	if request.URL == "" {
		return nil
	}
	if request.ByCommand {
		return pr.fetchBranch(ctx)
	}
	askErr := pr.ask(func(gh forge.GH) (err error) {
		pr.status, err = gh.View(ctx, request.URL, pr.branchName())
		return err
	})
	if pr.status.Head != request.Commit {
		if err := pr.fetchBranch(ctx); err != nil {
			return cmp.Or(askErr, err)
		}
	}
	if askErr != nil || pr.status.State != pullrequest.Merged {
		return askErr
	}
	if !request.IsOutdated(pr.status.Head) {
		pr.job.mergedHead = cmp.Or(pr.status.Head, pr.branch.Tip, request.Commit)
	}
	// It may have been merged in the moment since the base was fetched.
	if pr.baseHas(ctx, pr.status.MergedAs) {
		return nil
	}
	return pr.turn.requireUnmoved(ctx, pr.job.base)
}

func (pr *proposal) baseHas(ctx context.Context, commit string) bool {
	if commit == "" {
		return false
	}
	has, _ := pr.turn.p.Repo.IsAncestor(ctx, commit, pr.job.base.Tip) // git fails on a commit that it lacks
	return has
}

// fetchBranch finds the tip of the request's branch. If a forge has deleted that after a merge, what it keeps of the
// request goes in the remote-tracking branch instead, since that shows whether anyone added commits.
func (pr *proposal) fetchBranch(ctx context.Context) (err error) {
	repo, prompts := pr.turn.p.Repo, git.Prompts(pr.turn.opts.Prompt)
	pr.branch, err = repo.RemoteBranch(ctx, pr.job.base.Upstream.Remote, pr.branchName())
	if err != nil {
		return err
	}
	pr.branch.Tip, err = repo.FetchUpstream(ctx, pr.branch, prompts)
	if pr.job.request.IsOthers(pr.branch.Tip) {
		pr.job.othersBranch = pr.branch.Name
	}
	if git.FailureOf(err) != git.NoSuchRef {
		return keepsApproval(err)
	}
	kept := pr.branch
	for _, kept.Ref = range forge.HeadRefs(pr.job.request.URL) {
		if _, err := repo.FetchUpstream(ctx, kept, prompts); git.FailureOf(err) != git.NoSuchRef {
			return keepsApproval(err)
		}
	}
	return nil
}

// follow deals with a request that has the approved work, and has not been merged.
func (pr *proposal) follow(ctx context.Context) error {
	id, request, base := pr.job.issue.ID, pr.job.request, pr.job.base.Upstream.Branch()
	if err := pr.heedFeedback(ctx); err != nil {
		return err
	}
	if pr.job.refusal != nil {
		refusal := fault.From(pr.job.refusal)
		refusal.Message += fmt.Sprintf("; until that is settled, %s must not be merged", request.URL)
		return refusal
	}
	if request.ByCommand && pr.branch.Tip == "" {
		pr.caution = fmt.Sprintf("%s is gone, and %s does not show the work; "+
			"if it was merged with changes: td land %s --done; if it was turned down: td reopen %s",
			pr.branch.Name, pr.job.base.Name(), id, id)
		return nil
	}
	pr.caution = request.Caution(pr.status, base, pr.branch.Tip)
	if pr.status.IsRetargeted(base) {
		return nil
	}
	return pr.requireMergeable(ctx)
}

// heedFeedback sends the work back, and fails, if what has happened on its request calls for that.
func (pr *proposal) heedFeedback(ctx context.Context) error {
	request := pr.job.request
	if !request.Feedback(pr.status).SendsBack() {
		return nil
	}
	err := pr.ask(func(gh forge.GH) (err error) {
		pr.status.Remarks, err = gh.AllRemarks(ctx, cmp.Or(pr.status.URL, request.URL), pr.status.Remarks)
		return err
	})
	// Whoever objected may have turned out to be no collaborator.
	if err != nil || !request.Feedback(pr.status).SendsBack() {
		return err
	}
	return pr.sendBack(ctx)
}

// sendBack returns the issue to its implementer with all that collaborators have said since it last did.
func (pr *proposal) sendBack(ctx context.Context) error {
	id := pr.job.issue.ID
	cause, err := engine.Write(ctx, pr.turn.p, "land", func(t *engine.Txn) (*fault.Error, error) {
		issue, _ := t.Issues().Get(id)
		record, _ := t.PullRequests().Get(id)
		feedback := record.Feedback(pr.status)
		// Another clone may have been quicker.
		if requireStillApproved(t, landingJob{issue: pr.job.issue}) != nil || !feedback.SendsBack() {
			return nil, changedMeanwhile(id)
		}
		record.Heard = slices.Concat(record.Heard, feedback.Keys)
		record.Closed = record.Closed || feedback.Closed
		record.SubmittedAt = time.Time{}
		t.PullRequests().Put(id, record)
		return pr.returnWith(t, &issue, feedback)
	})
	if err != nil {
		return err
	}
	return cause.WithHint("the issue is back with its implementer: mend it, then: td review %s", id)
}

// returnWith records feedback as a rejection with its points, and returns it as the landing's error.
func (pr *proposal) returnWith(t *engine.Txn, issue *todo.Issue, feedback pullrequest.Feedback) (*fault.Error, error) {
	summary := fmt.Sprintf("the pull request %s came back: %s", pr.job.request.URL, feedback.Summary())
	reason := summary + pr.job.takeInFirst() + "\n" + feedback.Details()
	round := review.Round{Reason: strings.TrimSpace(reason), Points: feedback.Points()}
	for _, point := range round.Points {
		at := journal.Snapshot{Commit: issue.Submission.Commit}
		t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Comment, Text: point.String(), Git: at})
	}
	if err := takeBackApproval(t, issue, round.Reason); err != nil {
		return nil, err
	}
	timeline := t.Entries().Of(issue.ID)
	t.PassOn(issue.Claim.Session, timeline[len(timeline)-1].ID) // the verdict, which is told with its points

	code := fault.ChangesRequested
	if !feedback.Closed && len(feedback.Objectors) == 0 {
		code = fault.CheckFailed
	}
	return fault.New(code, "%s", round), nil
}
