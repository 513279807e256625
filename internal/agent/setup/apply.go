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
			return p.takeBack(nil, change, err)
		}
		drafts[i] = draft
	}
	for i, change := range plan.Changes {
		if err := commit(change, drafts[i]); err != nil {
			return p.takeBack(plan.Changes[:i], change, err)
		}
	}
	for _, change := range plan.Changes {
		p.keepReceipt(change.file, change.receipt)
	}
	return nil
}

// prepare writes a draft of a file's new content. A file that is to be deleted has none.
func (p Place) prepare(path string, next content) (*atomicfile.Draft, error) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	} else if !isUnder(resolve(p.Root), path) {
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

// takeBack undoes the changes that were made before one failed, and reports what state the files are in.
func (p Place) takeBack(made []*Change, failed *Change, cause error) error {
	var stuck []string
	for _, change := range made {
		reverse := &Change{file: change.file, before: change.after, after: change.before}
		draft, err := p.prepare(reverse.file, reverse.after)
		if err == nil {
			err = commit(reverse, draft)
		}
		if draft != nil {
			draft.Discard()
		}
		if err != nil {
			stuck = append(stuck, change.Path)
		}
	}
	if len(stuck) > 0 {
		return fault.New(fault.Failed, "cannot change %s, nor undo the change to %s: %w",
			failed.Path, strings.Join(stuck, ", "), cause).WithHint("mend the cause, and run the same command again")
	}
	return fault.New(fault.Failed, "cannot change %s, so no file was changed: %w", failed.Path, cause)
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
	if !isUnder(base, file) {
		base = resolve(p.home())
	}
	for dir := filepath.Dir(file); isUnder(base, dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			return
		}
		if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return
		}
	}
}
