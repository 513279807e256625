package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tandem/tandem/internal/atomicfile"
	"github.com/tandem/tandem/internal/fault"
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

// Apply makes the changes. If one fails, those before it are taken back.
func (plan *Plan) Apply() error {
	p := plan.place
	for i, change := range plan.Changes {
		if err := p.replace(change.file, change.before, change.after); err != nil {
			for _, made := range plan.Changes[:i] {
				err = errors.Join(err, p.replace(made.file, made.after, made.before))
			}
			return fault.New(fault.Failed, "cannot change %s, so no file was changed: %w", change.Path, err)
		}
	}
	for _, change := range plan.Changes {
		p.keepReceipt(change.file, change.receipt)
	}
	return nil
}

// replace swaps a file's content, unless somebody, such as a running agent, got there first.
func (p Place) replace(path string, before, after content) error {
	if now, err := load(path); err != nil || now != before && now != after {
		return errors.Join(err, errors.New("another program has just written to it"))
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	} else if !isUnder(resolve(p.Root), path) {
		mode = 0o600 // agents keep credentials in the user's settings
	}
	switch {
	case mode&0o200 == 0:
		return errors.New("it is read-only")
	case after.exists:
		return atomicfile.Write(path, []byte(after.text), mode)
	}
	return p.removeFile(path)
}

// removeFile also removes the directories that only existed to hold the file.
func (p Place) removeFile(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	base := resolve(p.Root)
	if !isUnder(base, path) {
		base = resolve(p.home())
	}
	for dir := filepath.Dir(path); isUnder(base, dir) && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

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

func isUnder(dir, path string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }

func (p Place) show(path string) string {
	return strings.TrimPrefix(path, resolve(p.Root)+string(filepath.Separator))
}
