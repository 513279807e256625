package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem/tandem/session"
)

func TestAnAgentsEventsArePutInWords(t *testing.T) {
	printed := `{"type":"system","subtype":"init"}
{"type":"assistant","message":{"content":[{"type":"text","text":"I will run the tests."}]}}
a warning on stderr
{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1"}]}}
{"type":"assistant","message":{"cont`
	want := "• I will run the tests.\na warning on stderr\n• Bash make\n"
	if got := inWords(session.ClaudeCode, printed); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheEndOfALongOutputIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "output.log")
	if err := os.WriteFile(path, []byte(strings.Repeat("a line\r\n", 50_000)+"\x1b[31mend\xff"), 0o600); err != nil {
		t.Fatal(err)
	}
	end, cut, err := readEnd(path)
	isWholeLines := strings.HasPrefix(end, "a line\n") && strings.HasSuffix(end, "a line\nend?")
	if err != nil || !cut || !isWholeLines || len(end) > outputShown {
		t.Errorf("got %d bytes from %.20q, cut %v, error %v", len(end), end, cut, err)
	}
}
