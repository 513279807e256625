package git

import (
	"context"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// CheckAccess fails if the git program refuses to work in a worktree. Tandem reads a repository in
// process, and so does not otherwise notice until a command needs git.
func (r *Repo) CheckAccess(ctx context.Context, w Worktree) error {
	err := r.in(w).run(ctx, "rev-parse", "--git-dir")
	// The name of the setting is in git's message in every language.
	if err != nil && strings.Contains(err.Error(), "safe.directory") {
		return fault.New(fault.Git, "git refuses to work in %s, which belongs to another user", w.Root).
			WithHint("if you trust it: git config --global --add safe.directory %s", text.ShellWord(w.Root))
	}
	return err
}
