package landings

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/internal/forge"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
)

// The most that GitHub accepts.
const (
	longestTitle = 256
	longestBody  = 65_536
)

// check merges the work with its base and runs land.check on that, as any landing does, so that a forge's reviewers
// are not sent what could not land. It returns the result in words.
func (pr *proposal) check(ctx context.Context) (string, error) {
	turn, job := pr.turn, pr.job
	repo, approved := turn.p.Repo, job.issue.Submission.Commit
	tree, err := pr.mergeAsForge(ctx)
	if err != nil {
		return "", err
	}
	script, err := turn.scriptIfStillApproved(ctx, job)
	if err != nil || script == "" {
		return "Not run: no `land.check` is set", err
	}
	merged, err := repo.TrialMerge(ctx, tree, job.base.Tip, approved)
	if err != nil {
		return "", err
	}
	if err := turn.check(ctx, job, git.Move{To: merged}, script); err != nil {
		return "", err
	}
	_, err = turn.scriptIfStillApproved(ctx, job)
	// The command itself stays out, since it may hold a secret.
	return fmt.Sprintf("`land.check` passed on %.12s merged with %s at %.12s",
		approved, job.base.Upstream.Branch(), job.base.Tip), err
}

// describe writes the request: the text of `td export-pr`, which ends with the review, and then the check's result.
func (pr *proposal) describe(ctx context.Context, checked string) (forge.Proposal, error) {
	exported, err := journaling.PullRequest(ctx, pr.turn.p, string(pr.job.issue.ID))
	ending := "\n\n## Check\n- " + checked + "\n"
	if len(pr.job.carried) > 0 {
		ending += "\n## Merge first\nThis includes the commits of:\n"
	}
	for _, lower := range pr.job.carried {
		ending += strings.TrimSpace(fmt.Sprintf("- %s %s", lower.ID, lower.PullRequest)) + "\n"
	}
	// A description that fills the limit gives way before its review does.
	start := strings.TrimSpace(exported.Text)
	if at := strings.LastIndex(start, "\n## Review"); at >= 0 {
		start, ending = start[:at], start[at:]+ending
	}
	return forge.Proposal{
		Branch: pr.branchName(), Base: pr.job.base.Upstream.Branch(),
		Title: text.Clip(text.Line(exported.Title), longestTitle),
		Body:  text.Clip(start, longestBody-len(ending)) + ending,
	}, err
}
