package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/internal/sys/disk"
)

// witnessPrefix starts the name of a witness: a hard link, in a worktree's git directory,
// to the worktree's .git file. Git cannot tell a moved worktree from a deleted one, but the
// link count can: a move leaves it at two, and a deletion at one.
//
// Its name ends in its inode number. A copy of it, as in a restored backup, is linked to nothing, and
// is known by its different number.
const witnessPrefix = "td-witness-"

func witnessPath(w Worktree, inode uint64) string {
	return filepath.Join(w.GitDir, witnessPrefix+strconv.FormatUint(inode, 10))
}

func createWitness(w Worktree) {
	dotGit := filepath.Join(w.Root, ".git")
	inode, _ := inodeOf(dotGit)
	// Where a hard link is impossible there is no witness, and a missing worktree stays in doubt.
	_ = os.Link(dotGit, witnessPath(w, inode))
}

// witnessLinks is the link count of a worktree's witness, or 0 if it has none.
func witnessLinks(w Worktree) int {
	entries, _ := os.ReadDir(w.GitDir)
	for _, entry := range entries {
		path := filepath.Join(w.GitDir, entry.Name())
		inode, links := inodeOf(path)
		if path == witnessPath(w, inode) {
			return links
		}
	}
	return 0
}

// Whereabouts says what became of a worktree's directory, and where it is if it was moved nearby.
func (r *Repo) Whereabouts(w Worktree) (where removal.Whereabouts, movedTo string) {
	if !w.Missing {
		return removal.Present, ""
	}
	if _, err := os.Lstat(w.Root); !errors.Is(err, fs.ErrNotExist) {
		return removal.Disconnected, ""
	}
	if found := r.findNearby(w); found != "" {
		return removal.Moved, found
	}
	links := witnessLinks(w)
	// If the folder around it is gone too, the whole project may have been copied to another disk.
	folderRemains := disk.Occupied(filepath.Dir(w.Root))
	switch {
	case links > 1:
		return removal.Moved, ""
	case links == 1 && folderRemains:
		return removal.Deleted, ""
	default:
		return removal.Vanished, ""
	}
}

// findNearby looks for a missing worktree beside its old place and beside the repository, which
// covers renaming it and renaming the folder that holds them both.
func (r *Repo) findNearby(w Worktree) string {
	home := filepath.Dir(r.CommonDir)
	for _, folder := range []string{filepath.Dir(w.Root), filepath.Dir(home), home} {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			candidate := filepath.Join(folder, entry.Name())
			target, err := readPath(filepath.Join(candidate, ".git"), "gitdir:")
			// If the repository moved as well, the candidate still names the old place of its git directory.
			namesOldPlace := err != nil && strings.HasSuffix(target, filepath.Join("worktrees", w.ID))
			if namesOldPlace || samePath(target, w.GitDir) {
				return candidate
			}
		}
	}
	return ""
}
