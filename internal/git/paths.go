package git

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/sys/disk"
)

// canonical makes a path absolute, and resolves its symbolic links.
func canonical(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// absoluteFrom makes path absolute, taking a relative one from dir.
func absoluteFrom(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// readPath follows one of git's pointer files: a label, then a path that may
// be relative to the file. A path that leads nowhere comes back with the error.
func readPath(file, label string) (string, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	path := absoluteFrom(filepath.Dir(file), strings.TrimSpace(strings.TrimPrefix(string(content), label)))
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return path, err
	}
	return resolved, nil
}

// within reports whether path is dir or lies inside it, however either is spelt.
func within(dir, path string) bool {
	for !samePath(dir, path) {
		parent := filepath.Dir(path)
		if parent == path {
			return false
		}
		path = parent
	}
	return true
}

// samePath compares paths by what they name. One directory has several spellings on a file system
// that ignores letter case, or under a bind mount.
func samePath(a, b string) bool {
	return a == b || disk.SameFile(a, b)
}
