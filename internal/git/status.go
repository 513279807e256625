package git

import (
	"context"
	"slices"
)

// Files lists the files of w that git tracks or would add, relative to its root.
func (r *Repo) Files(ctx context.Context, w Worktree) ([]string, error) {
	if err := requireFiles(w); err != nil {
		return nil, err
	}
	return r.in(w).fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}

// DirtyFiles lists the files of w that are modified, staged or untracked,
// sorted and relative to its root. A rename counts under both names.
func (r *Repo) DirtyFiles(ctx context.Context, w Worktree) ([]string, error) {
	if err := requireFiles(w); err != nil {
		return nil, err
	}
	return r.in(w).statusPaths(ctx, anyStatus)
}

func anyStatus(string) bool { return true }

func isUntracked(status string) bool { return status == "??" }

func isStaged(status string) bool { return status[0] != ' ' && !isUntracked(status) }

// statusPaths lists the paths whose two letters in `git status --porcelain` pass keep.
func (c command) statusPaths(ctx context.Context, keep func(status string) bool) ([]string, error) {
	entries, err := c.fields(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		status, path := entry[:2], entry[3:]
		if keep(status) && !isPlaceholder(c.dir, status, path) {
			paths = append(paths, path)
		}
	}
	return sortedSet(paths), nil
}

// StagedFiles lists the files that the next commit in w would change, a rename
// under both names. Of a merge it lists only what differs from the branch merged
// in, whose own changes are not the committer's. index is the GIT_INDEX_FILE
// that git gives its hooks, or "" for the usual index. `git commit -a` stages its files there only.
func (r *Repo) StagedFiles(ctx context.Context, w Worktree, index string) ([]string, error) {
	cmd := r.in(w)
	if index != "" {
		cmd = cmd.with("GIT_INDEX_FILE=" + index)
	}
	against := func(commit ...string) ([]string, error) {
		options := []string{"diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"}
		return cmd.fields(ctx, slices.Concat(options, commit, []string{"--"})...)
	}
	staged, err := against()
	if err != nil || len(staged) == 0 {
		return nil, err
	}
	merged, err := cmd.line(ctx, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
	if saidNo(err) {
		return staged, nil
	}
	if err != nil {
		return nil, err
	}
	own, err := against(merged)
	slices.Sort(own)
	return slices.DeleteFunc(staged, func(file string) bool { return !has(own, file) }), err
}

// Ignores reports whether path is in the worktree, untracked and ignored. It need not exist.
func (r *Repo) Ignores(ctx context.Context, w Worktree, path string) bool {
	return w.Holds(path) && r.in(w).run(ctx, "check-ignore", "--quiet", "--", path) == nil
}

// IsProjectFile reports whether a change to path would show in the worktree's `git status`.
func (r *Repo) IsProjectFile(ctx context.Context, w Worktree, path string) bool {
	return w.Holds(path) && !r.Ignores(ctx, w, path)
}
