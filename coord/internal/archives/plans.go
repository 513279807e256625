package archives

import (
	"iter"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// recognise tells the items of a plan that are here already from the new ones.
func recognise(t *engine.Txn, source *importer.Source, req api.Import) importer.Recognised {
	occasion := importer.Occasion{AsNew: req.AsNew, Now: t.Now}
	if req.Text == nil {
		occasion.Path = pathInProject(t.Project, req.Path)
	}
	return source.Recognise(importTarget{t}, occasion)
}

// pathInProject names a file the same way from every worktree: by its path from the top of the one that it is in, or
// from the top of the main one if it is in none.
func pathInProject(p *engine.Project, path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return filepath.Base(path)
	}
	if place := p.Places([]string{absolute})[0]; place.Root != "" {
		return place.File()
	}
	relative, err := filepath.Rel(p.RootOf(p.WorktreeKey(session.MainWorktree)), absolute)
	if err != nil {
		return filepath.Base(path)
	}
	return filepath.ToSlash(relative)
}

// addWaits makes issues that were here already wait for new ones, which must be stored first.
func addWaits(t *engine.Txn, waits []importer.Wait) {
	for _, wait := range waits {
		issue, _ := t.Issues().Get(wait.Issue)
		err := issues.Depend(t, &issue, wait.On)
		if err == nil {
			err = issue.Validate()
		}
		if err != nil {
			t.Warn("%s does not wait for %s, as the plan has it: %v", wait.Issue, wait.On, err)
			continue
		}
		t.Save(&issue)
	}
}

func (s importTarget) EveryIssue() iter.Seq[*todo.Issue] { return s.t.Issues().Scan(true) }

func (s importTarget) HasFile(path string) bool {
	p := s.t.Project
	for _, worktree := range []session.Worktree{p.CurrentWorktree(), p.WorktreeKey(session.MainWorktree)} {
		if _, err := os.Stat(filepath.Join(p.RootOf(worktree), path)); err == nil {
			return true
		}
	}
	return false
}
