package git

import "context"

// Files lists the files of w that git tracks or would add, relative to its root.
func (r *Repo) Files(ctx context.Context, w Worktree) ([]string, error) {
	if err := requireFiles(w); err != nil {
		return nil, err
	}
	return r.in(w).fields(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
}
