package git

import (
	"context"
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
