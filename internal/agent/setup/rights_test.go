package setup_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/session"
)

func TestPermissionsStayUntilTheyAreWithdrawn(t *testing.T) {
	for _, scope := range []setup.Scope{setup.Project, setup.User} {
		m := newMachine(t, map[string]string{"repo/.todos/log.jsonl": ""})
		m.run(setup.Request{Scope: scope}, agent.Kinds()...)
		without := m.files()

		if granted := m.run(setup.Request{Scope: scope, Permissions: true}, agent.Kinds()...); len(granted.Changes) == 0 {
			t.Fatalf("%s: nothing was granted", scope)
		}
		if again := m.run(setup.Request{Scope: scope}, agent.Kinds()...); len(again.Changes) > 0 {
			t.Errorf("%s: set-up without the flag changed %s", scope, again.Paths())
		}
		m.run(setup.Request{Scope: scope, Permissions: true, Uninstall: true}, agent.Kinds()...)
		if !maps.Equal(m.files(), without) {
			t.Errorf("%s: got %q, want %q", scope, m.files(), without)
		}
	}
}

func TestRulesThatTheUserHadAreTheirsToKeep(t *testing.T) {
	const settings = "repo/.claude/settings.json"
	const theirs = `["Bash(git commit *)","mcp__tandem"]`
	for _, permissions := range []bool{false, true} {
		m := newMachine(t, map[string]string{settings: `{"permissions":{"allow":` + theirs + `}}`})
		m.run(setup.Request{Permissions: permissions}, session.ClaudeCode)
		// An edit in between means that the receipt cannot be what restores them.
		m.write(settings, strings.Replace(m.files()[settings], "{", `{"model":"opus",`, 1))
		m.run(setup.Request{Uninstall: true}, session.ClaudeCode)
		if got, want := m.files()[settings], `{"model":"opus","permissions":{"allow":`+theirs+`}}`; got != want {
			t.Errorf("with permissions %v: got %s", permissions, got)
		}
	}
}

func TestNoPathOfThisMachineGoesIntoTheProjectsFiles(t *testing.T) {
	m := newMachine(t, nil)
	m.run(setup.Request{Permissions: true}, agent.Kinds()...)
	for name, text := range m.files() {
		if strings.HasPrefix(name, "repo/") && strings.Contains(text, m.dir) {
			t.Errorf("%s has %s", name, text)
		}
	}
}

func TestUninstallingInOneProjectLeavesAnothersRights(t *testing.T) {
	m := newMachine(t, nil)
	other := newMachine(t, nil)
	other.Getenv = m.Getenv
	other.run(setup.Request{Permissions: true}, agent.Kinds()...)
	m.run(setup.Request{Permissions: true}, agent.Kinds()...)
	m.run(setup.Request{Uninstall: true}, agent.Kinds()...)
	if again := other.run(setup.Request{Permissions: true}, agent.Kinds()...); len(again.Changes) > 0 {
		t.Errorf("it lost its rights in %s", again.Paths())
	}
}
