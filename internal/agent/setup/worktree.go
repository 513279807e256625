package setup

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/sys/disk"
)

// CopyHooks gives a fresh worktree the project's set-up that is not committed yet: the hooks, and as much
// of the rest as it can. It changes no tracked file, and what it adds is ignored there, so that the
// worktree stays clean. The error names each agent that has to go without something.
func (p Place) CopyHooks(worktree string) error {
	fresh := Place{Root: worktree, Store: p.Store, Getenv: p.Getenv}
	var copies []part
	var failures []error
	for _, a := range agent.All() {
		var lacks, files []string
		for _, missing := range p.missingIn(fresh, a) {
			if fresh.canHide(missing.path) {
				copies = append(copies, missing.part)
				continue
			}
			lacks = append(lacks, missing.name)
			files = append(files, missing.source)
		}
		if len(lacks) > 0 {
			failures = append(failures, fmt.Errorf("%s has no %s in the new worktree until you commit %s",
				a.Kind, strings.Join(slices.Compact(lacks), " or "), strings.Join(slices.Compact(files), " and ")))
		}
	}

	plan, err := fresh.planParts(append(copies, ignoreParts(copies)...))
	if err != nil {
		return errors.Join(append(failures, err)...)
	}
	failures = append(failures, plan.Apply())
	return errors.Join(failures...)
}

// A missingPart is a part that this worktree has and a fresh one lacks.
type missingPart struct {
	part
	// name says what it is, and source which file here has it.
	name, source string
}

// missingIn lists the parts of an agent's set-up that this worktree has and the fresh one lacks.
func (p Place) missingIn(fresh Place, a agent.Agent) []missingPart {
	ourHooks, theirHooks := p.hookFile(a, Project), fresh.hookFile(a, Project)
	moments := append(ourHooks.subscribed(), ourHooks.local().subscribed()...)
	if len(moments) == 0 {
		return nil
	}
	ours, theirs := p.wiring(a, Project), fresh.wiring(a, Project)

	var missing []missingPart
	add := func(name string, wanted part) {
		source := fresh.show(resolve(wanted.path))
		// A file that a fresh worktree has is tracked, and must not change. The agent reads the local one too.
		inTrackedSettings := wanted.path == theirHooks.Path && disk.Exists(wanted.path)
		if inTrackedSettings && theirHooks.LocalPath != "" {
			wanted.path = theirHooks.LocalPath
		}
		missing = append(missing, missingPart{wanted, name, source})
	}
	if len(theirHooks.subscribed())+len(theirHooks.local().subscribed()) == 0 {
		add("hooks", theirHooks.part(moments))
	}
	if hasServer(ours.Server) && !hasServer(theirs.Server) {
		add("MCP server", serverPart(theirs.Server))
	}
	if hasInstructions(ours.Instructions) && !hasInstructions(theirs.Instructions) {
		add("instructions", instructionsPart(theirs.Instructions))
	}
	ourRights := rightsParts(ours)
	for i, right := range rightsParts(theirs) {
		if ourRights[i].isPresent() && !right.isPresent() {
			add("permissions", right)
		}
	}
	return missing
}

// canHide reports whether a new file can be hidden from git by a new .gitignore beside it. At the top of
// the worktree it cannot, since a .gitignore that ignores itself there would swallow one that the agent adds.
func (p Place) canHide(path string) bool {
	dir := filepath.Dir(resolve(path))
	return p.holds(dir) && !disk.Exists(path) && !disk.Exists(filepath.Join(dir, ".gitignore"))
}

// ignoreParts put a .gitignore beside the files, which hides them and itself.
func ignoreParts(files []part) []part {
	var parts []part
	for _, file := range files {
		rule := "/" + filepath.Base(file.path) + "\n"
		add := func(text string) (string, error) {
			if text == "" {
				text = "/.gitignore\n"
			}
			if !strings.Contains(text, rule) {
				text += rule
			}
			return text, nil
		}
		remove := func(string) (string, error) { return "", nil }
		parts = append(parts, part{path: filepath.Join(filepath.Dir(file.path), ".gitignore"), add: add, remove: remove})
	}
	return parts
}
