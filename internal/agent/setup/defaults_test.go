package setup

import (
	"reflect"
	"testing"

	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

func TestTheDefaultsAreFilledIn(t *testing.T) {
	found := []session.Kind{session.Codex}
	claude := []session.Kind{session.ClaudeCode}
	for name, c := range map[string]struct {
		choices Choices
		want    Request
	}{
		"setup":          {FullChoices(), Request{Hosts: found, Scope: Project}},
		"install-hooks":  {BriefingChoices(), Request{Hosts: claude, Scope: User, BriefingOnly: true}},
		"named twice":    {Choices{Agents: []string{"claude-code", "claude-code"}}, Request{Hosts: claude}},
		"auto-capture":   {Choices{AutoCapture: true}, Request{Hosts: found, Capture: model.Hybrid}},
		"back end alone": {Choices{Backend: model.Heuristic}, Request{Hosts: found}},
		"check":          {Choices{Check: true}, Request{Hosts: found, KeepCapture: true}},
		"check of a back end": {
			Choices{Check: true, AutoCapture: true, Backend: model.Heuristic},
			Request{Hosts: found, Capture: model.Heuristic},
		},
	} {
		got, err := c.choices.Request(func() []session.Kind { return found })
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v (%v), want %+v", name, got, err, c.want)
		}
	}
}

func TestOnlyUninstallingNeedsNoAgent(t *testing.T) {
	none := func() []session.Kind { return nil }
	if _, err := FullChoices().Request(none); !fault.Is(err, fault.NotFound) {
		t.Errorf("setting up no agent: %v", err)
	}
	if _, err := (Choices{Uninstall: true}).Request(none); err != nil {
		t.Errorf("uninstalling no agent: %v", err)
	}
}
