// Package precommit adds the lock check to git's pre-commit hook, beside whatever the user or a hook
// manager has there, and takes it out again leaving the same bytes as before.
package precommit

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// Command is the check, as a line that a user can add to any hook.
const Command = "td guard --staged"

// Hook is the pre-commit hook of one worktree.
type Hook struct {
	// Entry is the file that git runs.
	Entry Script
	// Home is where the check belongs: a script that the entry runs and that its manager leaves
	// alone, or else the entry itself.
	Home Script

	root    string
	manager manager
}

// Find looks at the hook, given the directory that git runs hooks from and the worktree's root.
func Find(hooksDir, root string) Hook {
	entry := Script{Path: filepath.Join(hooksDir, "pre-commit")}
	h := Hook{Entry: entry, Home: entry, root: root, manager: managerOf(entry)}
	switch {
	case filepath.Base(hooksDir) == "_":
		// husky 9 generates .husky/_ anew at every install, and runs the scripts one level up.
		h.Home = Script{Path: filepath.Join(filepath.Dir(hooksDir), "pre-commit"), sourced: true}
	case h.manager.runsLegacy:
		h.Home = h.legacy()
	}
	return h
}

// legacy is the name to which the pre-commit framework moves a hook that it finds in its way.
func (h Hook) legacy() Script { return Script{Path: h.Entry.Path + ".legacy"} }

// Scripts lists every file in which the check may be, including those to which a manager moves a
// hook that it replaces.
func (h Hook) Scripts() []Script {
	dir := filepath.Dir(h.Entry.Path)
	return slices.Compact([]Script{
		h.Entry, h.Home, h.legacy(),
		{Path: h.Entry.Path + ".old"},                         // lefthook
		{Path: filepath.Join(dir, "old-hooks", "pre-commit")}, // overcommit
	})
}

// WasInstalled reports whether Tandem's lines are in any of the scripts, whether or not git runs it.
func (h Hook) WasInstalled() bool { return slices.ContainsFunc(h.Scripts(), Script.HasBlock) }

// Runs reports whether a commit would be checked, by Tandem's lines or by the user's own.
func (h Hook) Runs() bool {
	if !h.Entry.runnable() {
		return false
	}
	viaHome := h.Home.runnable() && callsCheck(h.Home.Path)
	return viaHome || callsCheck(h.Entry.Path) || h.Configured()
}

// Configured reports whether the user has put the check in the manager's own settings.
func (h Hook) Configured() bool {
	for _, pattern := range h.manager.settings {
		files, _ := fs.Glob(os.DirFS(h.root), pattern)
		for _, file := range files {
			if callsCheck(filepath.Join(h.root, file)) {
				return true
			}
		}
	}
	return false
}

// Overwriter names the manager that will drop the check when it next writes its hooks, if any.
func (h Hook) Overwriter() string {
	if h.manager.runsLegacy || h.Home != h.Entry || h.Configured() {
		return ""
	}
	return h.manager.name
}

// Advice says what to add, and where, for the check to run whatever the manager does.
func (h Hook) Advice() string {
	if h.Overwriter() != "" {
		return h.manager.advice
	}
	return "add this line to " + h.Home.Path + ": " + Command
}

// Install adds the check to the hook's home. It reports false if the check was there already.
func (h Hook) Install() (changed bool, err error) {
	if h.Configured() && h.Entry.runnable() {
		return false, nil
	}
	changed, err = h.Home.Install()
	if err != nil {
		return false, fault.From(err).WithHint("%s", h.Advice())
	}
	if !h.manager.runsLegacy {
		return changed, nil
	}
	// Lines in the framework's own script would run the check twice, until it overwrites them.
	moved, err := h.Entry.Uninstall()
	return changed || moved, err
}

// NeedsHuskyDirectory reports that git looks for hooks in a directory that husky has yet to generate,
// as in every new worktree.
func (h Hook) NeedsHuskyDirectory() bool {
	return h.Home.sourced && !disk.Exists(filepath.Dir(h.Entry.Path))
}

// MakeHuskyDirectory makes that directory and, as husky would, has git ignore it.
func (h Hook) MakeHuskyDirectory() error {
	return atomicfile.Write(filepath.Join(filepath.Dir(h.Entry.Path), ".gitignore"), []byte("*"), 0o644)
}

// callsCheck reports whether a file has the command on a line that is not a comment.
func callsCheck(file string) bool {
	// This matches the command as a shell has it, or as a list of words in a program or settings.
	checkCall := regexp.MustCompile(`\btd\W+guard\W+--staged\b`)
	content, _ := os.ReadFile(file)
	for line := range strings.Lines(string(content)) {
		comment := strings.HasPrefix(strings.TrimSpace(line), "#")
		if !comment && checkCall.MatchString(line) {
			return true
		}
	}
	return false
}
