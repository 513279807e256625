package git

import (
	"context"
	"path"
	"strings"
)

// This file finds and removes what a killed process left behind.

// RemoveAbandonedTrials removes the temporary checkouts that no process is using.
func (r *Repo) RemoveAbandonedTrials(ctx context.Context) error { return r.removeAbandonedTrials(ctx) }

// KeptIn lists the groups in which [Repo.Keep] has kept a commit that tip has in its history. tip may be empty.
func (r *Repo) KeptIn(ctx context.Context, tip string) ([]string, error) {
	if tip == "" {
		return nil, nil
	}
	out, err := r.shared().output(ctx, "for-each-ref", "--format=%(refname)", "--merged="+tip, keptPrefix)
	var groups []string
	for ref := range strings.FieldsSeq(out) {
		groups = append(groups, path.Dir(strings.TrimPrefix(ref, keptPrefix)))
	}
	return sortedSet(groups), err
}

// IdleBranches returns the branches that match a pattern and that no worktree has checked out, each with its tip.
func (r *Repo) IdleBranches(ctx context.Context, pattern string) (map[string]string, error) {
	const format = "--format=%(refname:lstrip=2) %(objectname) %(worktreepath)"
	out, err := r.shared().output(ctx, "for-each-ref", format, branchPrefix+pattern)
	branches := map[string]string{}
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) == 2 {
			branches[fields[0]] = fields[1]
		}
	}
	return branches, err
}

// DiscardIfUnused removes a branch, and its worktree if that is at root, provided that nobody has worked in them:
// another branch has all of its commits, and the worktree has no changes.
func (r *Repo) DiscardIfUnused(ctx context.Context, root, branch string) error {
	if !r.BranchExists(ctx, branch) {
		return nil
	}
	own, err := r.shared().line(ctx, "rev-list", "--max-count=1", branchPrefix+branch,
		"--not", "--exclude="+branch, "--branches", "--remotes", "--")
	if err != nil || own != "" {
		return err
	}
	if w, found := r.worktreeAt(root); found {
		dirty, err := r.DirtyFiles(ctx, w)
		if err != nil || len(dirty) > 0 {
			return err
		}
		return r.DiscardWorktree(ctx, w, branch)
	}
	idle, err := r.IdleBranches(ctx, branch)
	if err != nil || idle[branch] == "" {
		return err
	}
	return r.DeleteBranch(ctx, branch, idle[branch])
}
