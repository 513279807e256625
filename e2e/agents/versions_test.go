package agents

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDocsNameThePinnedVersions(t *testing.T) {
	if os.Getenv("TDTEST_ISOLATED") != "" {
		t.Skip("the checkout is out of reach here: make test runs this")
	}
	titles := map[string]string{
		"@anthropic-ai/claude-code": "Claude Code",
		"@github/copilot":           "Copilot CLI",
		"@google/gemini-cli":        "Gemini CLI",
		"@openai/codex":             "Codex",
		"opencode-ai":               "OpenCode",
	}
	pinned := gjson.Get(wordsOf(t, "package.json"), "dependencies").Map()
	if len(pinned) != len(titles) {
		t.Fatalf("package.json pins %d agents, and this test knows %d", len(pinned), len(titles))
	}
	for _, page := range []string{"../../README.md", "../../docs/tested-agents.md"} {
		text := wordsOf(t, page)
		for name, version := range pinned {
			if want := titles[name] + " " + version.String(); !strings.Contains(text, want) {
				t.Errorf("%s does not say %q", page, want)
			}
		}
	}
}

// wordsOf reads a file with one space between its words, so that a line may break anywhere.
func wordsOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(string(content)), " ")
}
