package coord

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/git"
)

// commit makes the commit that the base is to move to, or finds that it is there.
func (turn *landingTurn) commit(ctx context.Context, job landingJob, tree string, commits []git.Commit) (string, LandMethod, error) {
	issue, repo, approved := &job.issue, turn.p.repo, job.issue.Submission.Commit
	trailer := "\n\nIssue: " + string(issue.ID)
	if turn.opts.Squash {
		lines := []string{issue.Title, ""}
		for _, c := range slices.Backward(commits) {
			lines = append(lines, "* "+c.Subject)
		}
		tip, err := repo.CommitTree(ctx, tree, strings.Join(lines, "\n")+trailer, approved, job.base.Tip)
		return tip, SquashCommit, err
	}
	if ahead, err := repo.IsAncestor(ctx, job.base.Tip, approved); ahead || err != nil {
		return approved, FastForward, err
	}
	tip, err := repo.CommitTree(ctx, tree, fmt.Sprintf("Merge %s: %s", issue.ID, issue.Title)+trailer, "", job.base.Tip, approved)
	return tip, MergeCommit, err
}
