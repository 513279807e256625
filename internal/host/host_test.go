package host_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/host"
)

func TestEveryInstalledHookIsUnderstoodWhenItFires(t *testing.T) {
	for _, h := range host.All() {
		for _, want := range slices.Concat(host.Coordination(), host.Capture()) {
			if !h.Has(want) && want != host.AfterEdit {
				t.Errorf("%s has no event for %s", h, want)
			}
			for _, hook := range h.Hooks(want) {
				tools := hook.Tools
				if tools == nil {
					tools = []string{""}
				}
				for _, tool := range tools {
					if got, _ := h.Moment(hook.Event, tool); got != want {
						t.Errorf("%s: %s on %q is read as %q, want %q", h, hook.Event, tool, got, want)
					}
				}
			}
		}
	}
}

func TestMomentsThatShareAnEventShareAnEntry(t *testing.T) {
	hooks := host.Gemini.Hooks(host.AfterEdit, host.ToolResult)
	if len(hooks) != 1 || hooks[0].Matcher() != "write_file|replace|run_shell_command" {
		t.Errorf("got %v", hooks)
	}
}

func TestParse(t *testing.T) {
	if got, err := host.Parse("Codex"); got != host.Codex || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := host.Parse("emacs"); !fault.Is(err, fault.Usage) {
		t.Errorf("got %v, want a usage error", err)
	}
}
