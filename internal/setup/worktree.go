package setup

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// CopyHooks gives a fresh worktree the project's hooks that are not committed
// yet. It changes no tracked file, and what it adds is ignored there, so that
// the worktree stays clean. The error names each agent that had to go without.
func (p Place) CopyHooks(worktree string) error {
	fresh := Place{Root: worktree, Store: p.Store, Getenv: p.Getenv}
	var failures []error
	for _, h := range agent.Kinds() {
		path := fresh.files(h, Project).hooks
		moments := subscribed(p.files(h, Project).hooks, h)
		if h == session.ClaudeCode {
			moments = append(moments, subscribed(p.localClaudeSettings(), h)...)
		}
		if len(moments) == 0 || len(subscribed(path, h)) > 0 {
			continue
		}
		if h == session.ClaudeCode && exists(path) {
			path = fresh.localClaudeSettings()
		}
		if len(subscribed(path, h)) > 0 {
			continue
		}
		if err := fresh.addIgnored(hooksPart(path, h, moments)); err != nil {
			failures = append(failures, fmt.Errorf("%s has no hooks in the new worktree until you commit %s: %w",
				h, p.show(resolve(p.files(h, Project).hooks)), err))
		}
	}
	return errors.Join(failures...)
}

// addIgnored writes a new file with a .gitignore beside it that hides both.
func (p Place) addIgnored(hooks part) error {
	ignore := filepath.Join(filepath.Dir(hooks.path), ".gitignore")
	if exists(hooks.path) || exists(ignore) {
		return errors.New("adding them would change a tracked file")
	}
	rules := func(string) (string, error) { return "/.gitignore\n/" + filepath.Base(hooks.path) + "\n", nil }
	plan, err := p.planParts([]part{hooks, {ignore, rules, func(string) (string, error) { return "", nil }}}, false)
	if err != nil {
		return err
	}
	return plan.Apply()
}
