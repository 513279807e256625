// Package projectlist keeps the user's list of projects, for searches across them.
// Each project is one small file that holds its path, so any number of processes
// can change the list without a lock.
package projectlist

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
)

// List is the list of projects in one user's state directory.
type List struct{ dir string }

// Open finds the list from the environment: under $XDG_STATE_HOME, %LOCALAPPDATA%
// or ~/.local/state. It touches no file.
func Open(getenv func(string) string) (List, error) {
	for _, state := range []string{
		getenv("XDG_STATE_HOME"), getenv("LOCALAPPDATA"), filepath.Join(getenv("HOME"), ".local", "state"),
	} {
		if filepath.IsAbs(state) {
			return List{dir: filepath.Join(state, "tandem", "projects")}, nil
		}
	}
	return List{}, fault.New(fault.NotFound, "there is no state directory for the list of projects").
		WithHint("set HOME or XDG_STATE_HOME")
}

// OfTeam is a list of its own, of the user's clones in one team.
func (l List) OfTeam(project string) List {
	return List{dir: filepath.Join(filepath.Dir(l.dir), "teams", fileName(project))}
}

// Add lists the project at root, which is an absolute path.
func (l List) Add(root string) error {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return err
	}
	listed, err := os.ReadFile(l.file(root))
	if err == nil && string(listed) == root {
		return nil
	}
	return os.WriteFile(l.file(root), []byte(root), 0o600)
}

// Remove takes the project at root off the list, and reports whether it was there.
func (l List) Remove(root string) (bool, error) {
	err := os.Remove(l.file(root))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Roots returns the listed projects in order of path. Some may have moved since.
func (l List) Roots() ([]string, error) {
	files, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var roots []string
	for _, file := range files {
		path := filepath.Join(l.dir, file.Name())
		root, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		// A file that does not hash to its name is half written, or not ours.
		if l.file(string(root)) == path {
			roots = append(roots, string(root))
		}
	}
	slices.Sort(roots)
	return roots, nil
}

func (l List) file(root string) string { return filepath.Join(l.dir, fileName(root)) }

func fileName(of string) string {
	sum := sha256.Sum256([]byte(of))
	return hex.EncodeToString(sum[:8])
}
