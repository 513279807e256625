package journaling

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Pack renders a briefing on one issue. It runs no git, so that hooks can afford it.
func Pack(
	ctx context.Context, p *engine.Project, ref string, asked journal.Mode, budget int,
) (api.RenderedPack, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.RenderedPack, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.RenderedPack{}, err
		}
		mode := cmp.Or(asked, journal.Compact)
		pack := t.PackWithPlan(issue)
		pack.Related = finding.Related(t, pack)
		markdown, err := pack.Markdown(mode, budget)
		return api.RenderedPack{Issue: issue.ID, Mode: mode, Text: markdown, Entries: len(pack.Timeline)}, err
	})
}

// contextBudget is the default size of a context, in bytes. Agents cut off a command's output well above it.
const contextBudget = 16 << 10

// Context renders a full pack, with the issue's place in the plan and what changed in its worktree since the last
// handoff. The budget is in bytes, or 0 for the default.
func Context(ctx context.Context, p *engine.Project, ref string, budget int) (api.IssueContext, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.IssueContext, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.IssueContext{}, err
		}
		detail := finding.Detail(t, &issue)
		pack := t.PackWithPlan(issue)
		pack.Code, err = codeSinceHandoff(t, pack)
		if err != nil {
			return api.IssueContext{}, err
		}
		pack.Related = finding.Related(t, pack)
		markdown, err := pack.Markdown(journal.Full, cmp.Or(budget, contextBudget))
		return api.IssueContext{Detail: detail, Related: pack.Related, Code: pack.Code, Text: markdown}, err
	})
}

// Resume returns an issue's context, and puts the issue in the caller's focus.
func Resume(ctx context.Context, p *engine.Project, ref string) (api.IssueContext, error) {
	found, err := Context(ctx, p, ref, 0)
	if err != nil {
		return found, err
	}
	_, err = issues.Focus(ctx, p, string(found.ID))
	return found, err
}

// PullRequest renders the description of a pull request. It covers the commits that were submitted or, while the
// work is still going on, those made so far.
func PullRequest(ctx context.Context, p *engine.Project, ref string) (api.PullRequest, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.PullRequest, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.PullRequest{}, err
		}
		pack := t.PackOf(issue)
		reviewer, _ := t.Sessions().Get(issue.Reviewer)
		pack.ReviewerName = cmp.Or(reviewer.Label, reviewer.Forced)
		since, tip := issue.Submission.Since, issue.Submission.Commit
		if issue.Claim.Held() && issue.Status != todo.InReview {
			at, err := t.Head(issue.Claim.Worktree)
			if err != nil {
				return api.PullRequest{}, err
			}
			since, tip = issue.Claim.Commit, at.Commit
		}
		w, present := t.Project.PresentWorktree(t.Project.CurrentWorktree())
		if present && since != "" && tip != "" {
			changes, err := changesBetween(t, w, since, tip)
			if err != nil {
				return api.PullRequest{}, err
			}
			lists.Assign(&pack.Code, changes)
		}
		return api.PullRequest{Issue: issue.ID, Title: issue.Title, Text: pack.PullRequest()}, nil
	})
}

// Artifacts lists the files, commits and other artifacts that an issue's texts name, and the issues that share them.
func Artifacts(ctx context.Context, p *engine.Project, ref string) (api.IssueArtifacts, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.IssueArtifacts, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.IssueArtifacts{}, err
		}
		pack := t.PackOf(issue)
		return api.IssueArtifacts{Issue: issue.ID, Artifacts: pack.Artifacts(), Related: finding.Related(t, pack)}, nil
	})
}
