package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// StagedFiles lists the files that the next commit in w would change, a rename
// under both names. Of a merge it lists only what differs from the branch merged
// in, whose own changes are not the committer's. index is the GIT_INDEX_FILE
// that git gives its hooks, by which alone `git commit -a` is seen; "" is the usual one.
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
	} else if err != nil {
		return nil, err
	}
	own, err := against(merged)
	slices.Sort(own)
	return slices.DeleteFunc(staged, func(file string) bool {
		_, found := slices.BinarySearch(own, file)
		return !found
	}), err
}

// HooksDir is where git looks for the hooks of w, core.hooksPath considered.
func (r *Repo) HooksDir(ctx context.Context, w Worktree) (string, error) {
	cmd := r.in(w)
	dir, err := cmd.line(ctx, "rev-parse", "--git-path", "hooks")
	return under(cmd.dir, dir), err
}

// Holds reports whether path is among the worktree's files, and not in a git directory there.
func (w Worktree) Holds(path string) bool {
	return w.Root != "" && w.Contains(path) && !within(w.GitDir, path)
}

// Ignores reports whether path is in the worktree, untracked and ignored. It need not exist.
func (r *Repo) Ignores(ctx context.Context, w Worktree, path string) bool {
	return w.Holds(path) && r.in(w).run(ctx, "check-ignore", "--quiet", "--", path) == nil
}

// IsProjectFile reports whether a change to path would show in the worktree's `git status`.
func (r *Repo) IsProjectFile(ctx context.Context, w Worktree, path string) bool {
	return w.Holds(path) && !r.Ignores(ctx, w, path)
}

// guardMarker, in the git directory, says that `td guard --install` was run. Without it, a guard that
// a hook manager has overwritten would look like one that was never installed.
const guardMarker = "td-guard"

// GuardWanted reports what SetGuardWanted last recorded.
func (r *Repo) GuardWanted() bool { return exists(filepath.Join(r.CommonDir, guardMarker)) }

// SetGuardWanted records whether commits in this repository are meant to be checked for locked files.
func (r *Repo) SetGuardWanted(wanted bool) error {
	marker := filepath.Join(r.CommonDir, guardMarker)
	if wanted {
		return r.writeFailed(os.WriteFile(marker, nil, 0o666))
	}
	return r.writeFailed(os.RemoveAll(marker))
}
