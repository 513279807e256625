package agent_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
)

func TestEveryAgentCanBeWiredInAtBothSites(t *testing.T) {
	root, home := t.TempDir(), t.TempDir()
	location := agent.Location{
		Root:   root,
		Store:  filepath.Join(root, ".todos"),
		Getenv: func(name string) string { return map[string]string{"HOME": home}[name] },
		Exists: func(string) bool { return false },
	}
	for _, a := range agent.All() {
		for forUser, top := range map[bool]string{false: root, true: home} {
			location.ForUser = forUser
			wiring := a.Wire(location)
			for _, path := range []string{wiring.Dir, wiring.Hooks.Path, wiring.Server.Path} {
				if !strings.HasPrefix(path, top+string(filepath.Separator)) {
					t.Errorf("%s: %q is not under %s", a.Kind, path, top)
				}
			}

			var values string
			for _, member := range wiring.Server.Members {
				if !json.Valid([]byte(member.Value)) {
					t.Errorf("%s: the server's %s is %s", a.Kind, member.Key, member.Value)
				}
				values += member.Value
			}
			if !strings.Contains(values, `"mcp","--host","`+string(a.Kind)+`"`) {
				t.Errorf("%s: the server is not told whom it serves: %s", a.Kind, values)
			}

			rights := wiring.Rights
			if len(rights.Grants)+len(rights.Files)+len(rights.Notes) == 0 {
				t.Errorf("%s: --permissions neither allows anything nor says why", a.Kind)
			}
		}
	}
}
