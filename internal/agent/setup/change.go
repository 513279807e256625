package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tandem/tandem/internal/sys/disk"
)

// Action is what a change does to its file.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
)

// Change is the new content of one file.
type Change struct {
	// Path is relative to the worktree's root if the file is in it.
	Path   string `json:"path"`
	Action Action `json:"action"`
	Diff   string `json:"diff"`

	file          string
	before, after content
	// receipt replaces the file's receipt, unless it is nil.
	receipt *receipt
}

// content tells an empty file from none.
type content struct {
	text   string
	exists bool
}

func (p Place) newChange(path string, before, after content, keep *receipt) *Change {
	change := &Change{Path: p.show(path), Action: Update, file: path, before: before, after: after, receipt: keep}
	from, to := change.Path, change.Path
	switch {
	case !before.exists:
		change.Action, from = Create, os.DevNull
	case !after.exists:
		change.Action, to = Delete, os.DevNull
	}
	change.Diff = udiff.Unified(from, to, before.text, after.text)
	return change
}

// contentOrNone takes an empty text to mean that there is no file.
func contentOrNone(text string) content { return content{text: text, exists: text != ""} }

func load(path string) (content, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return content{}, nil
	}
	return content{string(data), true}, err
}

// resolve follows symbolic links, as far as the path exists, so that a linked
// file stays linked and two names for one file make one change.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	dir = resolve(dir)
	target, err := os.Readlink(path) // a link to a file that is yet to be made
	switch {
	case err != nil:
		return filepath.Join(dir, filepath.Base(path))
	case filepath.IsAbs(target):
		return target
	}
	return filepath.Join(dir, target)
}

// holds reports whether a resolved path is inside the worktree.
func (p Place) holds(path string) bool { return disk.IsUnder(path, resolve(p.Root)) }

// show shortens a path in the worktree, for a message.
func (p Place) show(path string) string {
	return strings.TrimPrefix(path, resolve(p.Root)+string(filepath.Separator))
}
