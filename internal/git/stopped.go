package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/sys/disk"
)

// stoppedCommand names the git command that is halfway through in a checkout, if any, and the commit
// that holds its autostash. Until the command ends, that commit is in no stash list.
func (r *Repo) stoppedCommand(ctx context.Context, gitDir string) (name, autostash string) {
	states := []struct{ marker, command, autostash string }{
		{"rebase-merge", "rebase", "rebase-merge/autostash"},
		{"rebase-apply/applying", "am", ""},
		{"rebase-apply", "rebase", "rebase-apply/autostash"},
		{"MERGE_AUTOSTASH", "merge", "MERGE_AUTOSTASH"},
		{"MERGE_HEAD", "merge", ""},
		{"CHERRY_PICK_HEAD", "cherry-pick", ""},
		{"REVERT_HEAD", "revert", ""},
		{"sequencer", "cherry-pick or revert", ""},
		{"BISECT_LOG", "bisect", ""},
	}
	for _, state := range states {
		if _, found := r.readMarker(ctx, gitDir, state.marker); !found {
			continue
		}
		if state.autostash != "" {
			autostash, _ = r.readMarker(ctx, gitDir, state.autostash)
		}
		return state.command, autostash
	}
	return "", ""
}

// readMarker reads one of the files in which git keeps the state of a stopped command. Those whose names are in
// capitals are refs, which a repository in the reftable format does not keep as files.
func (r *Repo) readMarker(ctx context.Context, gitDir, marker string) (content string, found bool) {
	path := filepath.Join(gitDir, filepath.FromSlash(marker))
	if disk.Occupied(path) {
		data, _ := os.ReadFile(path) // Some markers are directories, and have no content.
		return strings.TrimSpace(string(data)), true
	}
	isRef := marker == strings.ToUpper(marker)
	if !isRef || !disk.Occupied(filepath.Join(gitDir, "reftable")) {
		return "", false
	}
	commit, err := r.inGitDir(gitDir).line(ctx, "rev-parse", "--quiet", "--verify", marker)
	return commit, err == nil
}
