package git

import (
	"context"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// HooksDir is where git looks for the hooks of w, core.hooksPath considered.
func (r *Repo) HooksDir(ctx context.Context, w Worktree) (string, error) {
	cmd := r.in(w)
	dir, err := cmd.line(ctx, "rev-parse", "--git-path", "hooks")
	return absoluteFrom(cmd.dir, dir), err
}

// guardMarker, in the git directory, says that `td guard --install` was run. Without it, a guard that
// a hook manager has overwritten would look like one that was never installed.
const guardMarker = "td-guard"

// GuardWanted reports what SetGuardWanted last recorded.
func (r *Repo) GuardWanted() bool { return disk.Exists(filepath.Join(r.CommonDir, guardMarker)) }

// SetGuardWanted records whether commits in this repository are meant to be checked for locked files.
func (r *Repo) SetGuardWanted(wanted bool) error {
	marker := filepath.Join(r.CommonDir, guardMarker)
	if wanted {
		return r.writeFailed(os.WriteFile(marker, nil, 0o666))
	}
	return r.writeFailed(os.RemoveAll(marker))
}
