package setup_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/session"
)

func (m machine) planClaudeCode() *setup.Plan {
	plan, err := m.Plan(setup.Request{Hosts: []session.Kind{session.ClaudeCode}, Scope: setup.Project})
	m.must(err)
	return plan
}

// On a full disk a file could not be put back, so it must not have been replaced at all.
func TestNoFileIsReplacedUnlessAllCanBeWritten(t *testing.T) {
	m := newMachine(t, map[string]string{"repo/.claude/settings.json": "{}", "repo/CLAUDE.md": "mine\n"})
	settings, sameFile := filepath.Join(m.Root, ".claude", "settings.json"), filepath.Join(m.dir, "link")
	m.must(os.Link(settings, sameFile))
	m.must(os.Chmod(filepath.Join(m.Root, "CLAUDE.md"), 0o444))
	before := m.files()

	if err := m.planClaudeCode().Apply(); err == nil || !maps.Equal(m.files(), before) {
		t.Errorf("got %v, and %q", err, m.files())
	}
	now, err := os.Stat(settings)
	m.must(err)
	original, err := os.Stat(sameFile)
	m.must(err)
	if !os.SameFile(now, original) {
		t.Error("the settings were replaced, and then put back")
	}
}

func TestAFileThatAnAgentWroteMeanwhileTakesBackTheOthers(t *testing.T) {
	m := newMachine(t, nil)
	plan := m.planClaudeCode()
	m.write("repo/CLAUDE.md", "the agent's\n")
	before := m.files()
	if err := plan.Apply(); err == nil || !maps.Equal(m.files(), before) {
		t.Errorf("got %v, and %q", err, m.files())
	}
}
