package log

import (
	"slices"
	"testing"
)

func TestSecretsIn(t *testing.T) {
	for statement, want := range map[string][]string{
		"Add tests":                             nil,
		"Refactor the token parser for oauth2":  nil,
		"password: required":                    nil,
		"Reverted 3f786850e387550fdab836ed7e6d": nil,
		"password: Tr0ub4dor&3":                 {"Tr0ub4dor"},
		"Set ghp_Zx81kkQ2Zx81kkQ2 and run":      {"ghp_Zx81kkQ2Zx81kkQ2"},
		"the key we use: <4242-abab-4242-abab>": {"the key we use: <4242-abab-4242-abab>"},
	} {
		if got := secretsIn(statement, ""); !slices.Equal(got, want) {
			t.Errorf("secretsIn(%q) = %q, want %q", statement, got, want)
		}
	}
}

func TestRemovedFrom(t *testing.T) {
	for _, c := range []struct {
		original, redacted string
		want               []string
	}{
		{"no secret", "no secret", nil},
		{"swordfish", "[redacted]", []string{"swordfish"}},
		{"use swordfish now", "use [redacted] now", []string{"swordfish"}},
		{"open sesame, swordfish.", "[redacted], [redacted].", []string{"open sesame", "swordfish"}},
		{"open sesame swordfish", "[redacted] [redacted]", []string{"open sesame", "swordfish"}},
		{"[redacted] or swordfish", "[redacted] or [redacted]", []string{"[redacted]", "swordfish"}},
		{"quite another text", "use [redacted] now", nil},
	} {
		if got := removedFrom(c.original, c.redacted); !slices.Equal(got, c.want) {
			t.Errorf("removedFrom(%q, %q) = %q, want %q", c.original, c.redacted, got, c.want)
		}
	}
}
