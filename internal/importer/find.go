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

// Find looks where each tool keeps a project's history. marcus/td keeps it in storeDir. Beads keeps a copy in every
// worktree, of which only the first is listed, and Task Journal keeps a separate log for each. Plans are looked for in
// the first. The roots are the tops of the worktrees, and getenv reads the caller's environment.
func Find(storeDir string, roots []string, getenv func(string) string) []Candidate {
	found := []Candidate{}
	offer := func(format Format, path string) bool {
		candidate := Candidate{Format: format, Path: path}
		if slices.Contains(found, candidate) || !isFile(path) {
			return false
		}
		found = append(found, candidate)
		return true
	}
	offer(TDDatabase, filepath.Join(storeDir, "issues.db"))
	beadsFound := false
	for _, root := range roots {
		canonical, err := filepath.EvalSymlinks(root)
		if root == "" || err != nil {
			continue
		}
		for _, name := range []string{"issues.jsonl", "beads.jsonl"} {
			if !beadsFound {
				beadsFound = offer(Beads, filepath.Join(root, ".beads", name))
			}
		}
		offer(TaskJournal, taskJournalLog(canonical, getenv))
	}
	if len(roots) > 0 && roots[0] != "" {
		offer(TaskMaster, filepath.Join(roots[0], ".taskmaster", "tasks", "tasks.json"))
		if backlog, ok := backlogRoot(roots[0]); ok && isFile(filepath.Join(backlog, "config.yml")) {
			found = append(found, Candidate{Format: Backlog, Path: backlog})
		}
		specs, _ := os.ReadDir(filepath.Join(roots[0], "specs")) // Most projects have none.
		for _, feature := range specs {
			offer(SpecKit, filepath.Join(roots[0], "specs", feature.Name(), "tasks.md"))
		}
	}
	return found
}

// taskJournalLog returns the path of Task Journal's log for a directory, which it names by a hash of the directory.
func taskJournalLog(dir string, getenv func(string) string) string {
	sum := sha256.Sum256([]byte(dir))
	return filepath.Join(taskJournalHome(getenv), "events", hex.EncodeToString(sum[:8])+".jsonl")
}

// directoryHint tells a user who gave a directory which file in it to import.
func directoryHint(dir string) string {
	names := []string{
		"issues.jsonl", "issues.db", ".beads/issues.jsonl", ".todos/issues.db",
		"tasks.md", "tasks.json", "tasks/tasks.json", ".taskmaster/tasks/tasks.json",
	}
	for _, name := range names {
		if path := filepath.Join(dir, name); isFile(path) {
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

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
