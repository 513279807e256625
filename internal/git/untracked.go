package git

import "context"

// UntrackedFiles lists the files that git neither tracks nor ignores. A repository inside the worktree is one entry.
func (r *Repo) UntrackedFiles(ctx context.Context, w Worktree) ([]string, error) {
	return r.in(w).fields(ctx, "ls-files", "--others", "--exclude-standard", "-z")
}
