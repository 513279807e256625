package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// Apply makes all of the changes, or none. Every new content is on the disk before
// the first file is replaced, because a full disk would leave no room to put one back.
func (plan *Plan) Apply() error {
	p := plan.place
	drafts := make([]*atomicfile.Draft, len(plan.Changes))
	defer plan.tidy(drafts)

	for i, change := range plan.Changes {
		draft, err := p.prepare(change.file, change.after)
		if err != nil {
			return p.rollBack(nil, change, err)
		}
		drafts[i] = draft
	}
	for i, change := range plan.Changes {
		if err := commit(change, drafts[i]); err != nil {
			return p.rollBack(plan.Changes[:i], change, err)
		}
	}
	for _, change := range plan.Changes {
		if change.receipt != nil {
			p.saveReceipt(change.file, *change.receipt)
		}
	}
	return nil
}

// prepare writes a draft of a file's new content. A file that is to be deleted has none.
func (p Place) prepare(path string, next content) (*atomicfile.Draft, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	} else if !p.holds(path) {
		mode = 0o600 // Agents keep credentials in the user's settings.
	}
	if mode&0o200 == 0 {
		return nil, errors.New("it is read-only")
	}
	if !next.exists {
		return nil, nil
	}
	return atomicfile.Prepare(path, []byte(next.text), mode)
}

// commit swaps a file's content, unless somebody, such as a running agent, got there first.
func commit(change *Change, draft *atomicfile.Draft) error {
	now, err := load(change.file)
	switch {
	case err != nil:
		return err
	case now == change.after:
		return nil
	case now != change.before:
		return errors.New("another program has just written to it")
	case draft == nil:
		return os.Remove(change.file)
	}
	return draft.Commit()
}

// rollBack undoes the changes that were made before one failed, and reports what state the files are in.
func (p Place) rollBack(made []*Change, failed *Change, cause error) error {
	var stuck []string
	for _, change := range made {
		if err := p.revert(change); err != nil {
			stuck = append(stuck, change.Path)
		}
	}
	if len(stuck) > 0 {
		return fault.New(fault.Failed, "cannot change %s, nor undo the change to %s: %w",
			failed.Path, strings.Join(stuck, ", "), cause).WithHint("mend the cause, and run the same command again")
	}
	return fault.New(fault.Failed, "cannot change %s, so no file was changed: %w", failed.Path, cause)
}

// revert gives a file the content that it had before the change.
func (p Place) revert(change *Change) error {
	draft, err := p.prepare(change.file, change.before)
	if err != nil {
		return err
	}
	if draft != nil {
		defer draft.Discard()
	}
	return commit(&Change{file: change.file, before: change.after, after: change.before}, draft)
}

// tidy removes the drafts that were not used, and the directories that are left with nothing in them.
func (plan *Plan) tidy(drafts []*atomicfile.Draft) {
	for _, draft := range drafts {
		if draft != nil {
			draft.Discard()
		}
	}
	for _, change := range slices.Backward(plan.Changes) {
		plan.place.removeEmptyDirs(change.file)
	}
}

// removeEmptyDirs removes the directories that existed only to hold a file, up to the worktree or the home.
func (p Place) removeEmptyDirs(file string) {
	base := resolve(p.Root)
	if !p.holds(file) {
		base = resolve(p.home())
	}
	for dir := filepath.Dir(file); disk.IsUnder(dir, base); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return
		}
		if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}
