package agent_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

func TestEveryInstalledHookIsUnderstoodWhenItFires(t *testing.T) {
	for _, h := range agent.All() {
		for _, want := range slices.Concat(agent.Coordination(), agent.Capture()) {
			if !h.Has(want) && want != agent.AfterEdit {
				t.Errorf("%s has no event for %s", h.Kind, want)
			}
			for _, hook := range h.Hooks(want) {
				tools := hook.Tools
				if tools == nil {
					tools = []string{""}
				}
				for _, tool := range tools {
					if got, _ := h.Moment(hook.Event, tool); got != want {
						t.Errorf("%s: %s on %q is read as %q, want %q", h.Kind, hook.Event, tool, got, want)
					}
				}
			}
		}
	}
}

func TestMomentsThatShareAnEventShareAnEntry(t *testing.T) {
	hooks := agent.Of(session.Gemini).Hooks(agent.AfterEdit, agent.ToolResult)
	if len(hooks) != 1 || hooks[0].Matcher() != "write_file|replace|run_shell_command" {
		t.Errorf("got %v", hooks)
	}
}

func TestParse(t *testing.T) {
	if got, err := agent.Parse("Codex"); got != session.Codex || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := agent.Parse("emacs"); !fault.Is(err, fault.Usage) {
		t.Errorf("got %v, want a usage error", err)
	}
}
