package text

import "testing"

func TestSafeJSONEscapesWhatDrivesATerminal(t *testing.T) {
	for encoded, want := range map[string]string{
		"{\n  \"a\": \"é<中>\"\n}\n": "{\n  \"a\": \"é<中>\"\n}\n",
		"\"a\u009b2Jb\x7f\"":        `"a\u009b2Jb\u007f"`,
		"[\"\u202eé\",\"\u2066\"]":  `["\u202eé","\u2066"]`,
	} {
		if got := string(SafeJSON([]byte(encoded))); got != want {
			t.Errorf("SafeJSON(%q) = %q, want %q", encoded, got, want)
		}
	}
}
