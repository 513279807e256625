package run

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/lockfile"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo/checklist"
)

// checklistPath names the file with all of a session's checklists. It is replaced whole, so a reader needs no lock.
// Writers take a lock of their own, and never wait for the log's.
func (f *Files) checklistPath(of session.ID) string {
	return f.RunPath("checklists", string(of)+".json")
}

// Checklists returns a session's checklists. Damaged ones count as lost, as
// anything under run/ may be.
func (f *Files) Checklists(of session.ID) (*checklist.Lists, error) {
	lists := new(checklist.Lists)
	data, err := os.ReadFile(f.checklistPath(of))
	if errors.Is(err, fs.ErrNotExist) {
		return lists, nil
	} else if err != nil {
		return nil, f.dirs.Explain(err)
	}
	if err := json.Unmarshal(data, lists); err != nil {
		f.dirs.Warn("the checklist was damaged, and starts again empty: " + err.Error())
	}
	return lists, nil
}

// ChangeChecklists stores what change makes of a session's checklists.
func (f *Files) ChangeChecklists(ctx context.Context, of session.ID, change func(*checklist.Lists) error) error {
	path := f.checklistPath(of)
	if err := os.MkdirAll(filepath.Dir(path), storedir.DirMode); err != nil {
		return f.dirs.Explain(err)
	}
	lock, err := lockfile.TakeWithin(ctx, f.RunPath("checklists", "lock"), storedir.LockTimeout)
	if err != nil {
		return f.dirs.Explain(err)
	}
	defer func() { _ = lock.Release() }()

	lists, err := f.Checklists(of)
	if err != nil {
		return err
	}
	if err := change(lists); err != nil {
		return err
	}
	data, err := json.Marshal(lists)
	if err != nil {
		return err
	}
	return f.dirs.Explain(atomicfile.WriteUnsynced(path, data))
}

// ChecklistOwners lists the sessions that have checklists.
func (f *Files) ChecklistOwners() []session.ID {
	files, _ := os.ReadDir(f.RunPath("checklists"))
	var owners []session.ID
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			owners = append(owners, session.ID(id))
		}
	}
	return owners
}

// DropChecklists removes a session's checklists, where the store can be written.
func (f *Files) DropChecklists(of session.ID) { _ = os.Remove(f.checklistPath(of)) }
