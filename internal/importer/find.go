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

// Find looks where each tool keeps its history of a project: td in storeDir,
// beads in the first of the worktrees at roots that has it, and Task Journal in
// a log for each of them. getenv reads the caller's environment.
func Find(storeDir string, roots []string, getenv func(string) string) []Candidate {
	found := []Candidate{}
	offer := func(format Format, path string) {
		again := slices.ContainsFunc(found, func(c Candidate) bool { return c.Path == path || c.Format == Beads && format == Beads })
		if !again && exists(path) {
			found = append(found, Candidate{format, path})
		}
	}
	offer(TDDatabase, filepath.Join(storeDir, "issues.db"))
	for _, root := range roots {
		canonical, err := filepath.EvalSymlinks(root)
		if root == "" || err != nil {
			continue
		}
		offer(Beads, filepath.Join(root, ".beads", "issues.jsonl"))
		offer(Beads, filepath.Join(root, ".beads", "beads.jsonl"))
		sum := sha256.Sum256([]byte(canonical))
		offer(TaskJournal, filepath.Join(taskJournalHome(getenv), "events", hex.EncodeToString(sum[:8])+".jsonl"))
	}
	return found
}

// hintWithin names the file that was meant by a tool's directory, or a project's.
func hintWithin(dir string) string {
	for _, name := range []string{"issues.jsonl", "issues.db", ".beads/issues.jsonl", ".todos/issues.db"} {
		if path := filepath.Join(dir, name); exists(path) {
			return "import the file in it: " + path
		}
	}
	return formatsHint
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
