package store

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo/checklist"
)

// Each session's checklists are one file under run/, replaced whole, so a reader
// needs no lock. Writers have their own, and never wait for the log's.
func (s *Store) checklistPath(of session.ID) string {
	return s.RunPath("checklists", string(of)+".json")
}

// Checklists returns a session's checklists. Damaged ones count as lost, as
// anything under run/ may be.
func (s *Store) Checklists(of session.ID) (*checklist.Lists, error) {
	lists := new(checklist.Lists)
	data, err := os.ReadFile(s.checklistPath(of))
	if errors.Is(err, fs.ErrNotExist) {
		return lists, nil
	} else if err != nil {
		return nil, s.ioError(err)
	}
	if err := json.Unmarshal(data, lists); err != nil && s.Warn != nil {
		s.Warn("the checklist was damaged, and starts again empty: " + err.Error())
	}
	return lists, nil
}

// ChangeChecklists stores what change makes of a session's checklists.
func (s *Store) ChangeChecklists(ctx context.Context, of session.ID, change func(*checklist.Lists) error) error {
	path := s.checklistPath(of)
	if err := os.MkdirAll(filepath.Dir(path), dirMode); err != nil {
		return s.ioError(err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock, err := takeLock(ctx, s.RunPath("checklists", lockName))
	if err != nil {
		return s.ioError(err)
	}
	defer func() { _ = lock.Unlock() }()

	lists, err := s.Checklists(of)
	if err != nil {
		return err
	}
	if err := change(lists); err != nil {
		return err
	}
	data, err := json.Marshal(lists)
	if err == nil {
		err = os.WriteFile(path+".new", data, fileMode)
	}
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return s.ioError(err)
	}
	return nil
}

// ChecklistOwners lists the sessions that have checklists.
func (s *Store) ChecklistOwners() []session.ID {
	files, _ := os.ReadDir(s.RunPath("checklists"))
	var owners []session.ID
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), ".json"); ok {
			owners = append(owners, session.ID(id))
		}
	}
	return owners
}

// DropChecklists removes a session's checklists, where the store can be written.
func (s *Store) DropChecklists(of session.ID) { _ = os.Remove(s.checklistPath(of)) }
