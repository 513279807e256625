package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// Candidate is a file in which another tool keeps a project's history.
type Candidate struct {
	Format Format `json:"format"`
	Path   string `json:"path"`
}

// Find looks where each tool keeps its history of the project checked out at
// roots, the main worktree first. getenv reads the caller's environment.
func Find(roots []string, getenv func(string) string) []Candidate {
	candidates := []Candidate{
		{TDDatabase, filepath.Join(roots[0], ".todos", "issues.db")},
		{Beads, filepath.Join(roots[0], ".beads", "issues.jsonl")},
		{Beads, filepath.Join(roots[0], ".beads", "beads.jsonl")},
	}
	// Task Journal keeps a log for each worktree, named after its path.
	for _, root := range roots {
		if canonical, err := filepath.EvalSymlinks(root); err == nil {
			sum := sha256.Sum256([]byte(canonical))
			log := filepath.Join(taskJournalHome(getenv), "events", hex.EncodeToString(sum[:8])+".jsonl")
			candidates = append(candidates, Candidate{TaskJournal, log})
		}
	}
	return slices.DeleteFunc(candidates, func(c Candidate) bool { return !exists(c.Path) })
}

func taskJournalHome(getenv func(string) string) string {
	const name = "task-journal"
	switch {
	case getenv("TASK_JOURNAL_DATA_DIR") != "":
		return getenv("TASK_JOURNAL_DATA_DIR")
	case getenv("XDG_DATA_HOME") != "":
		return filepath.Join(getenv("XDG_DATA_HOME"), name)
	case runtime.GOOS == "darwin":
		return filepath.Join(getenv("HOME"), "Library", "Application Support", name)
	case runtime.GOOS == "windows":
		return filepath.Join(getenv("LOCALAPPDATA"), name)
	default:
		return filepath.Join(getenv("HOME"), ".local", "share", name)
	}
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
