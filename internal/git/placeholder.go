package git

import (
	"io/fs"
	"os"
	"path/filepath"
)

// isPlaceholder reports whether an entry of `git status` is something that a sandbox put there, and so is
// nobody's work. Claude Code's sandbox, for one, mounts the null device over names such as .bashrc to keep
// commands from creating them. Git lists those names, and then refuses to add them.
func isPlaceholder(root, status, path string) bool {
	if isStaged(status) {
		return false
	}
	info, err := os.Lstat(filepath.Join(root, filepath.FromSlash(path)))
	if err != nil {
		return false
	}
	if info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return true
	}
	// Seen from outside while a sandboxed command runs, each of those mounts is an empty, read-only file.
	isMountPoint := info.Mode().IsRegular() && info.Size() == 0 && info.Mode().Perm()&0o222 == 0
	return isUntracked(status) && isMountPoint
}
