package text

import (
	"testing"
)

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"OPS-306 Main.go":     "ops-306 main.go",
		"Café CAFE\u0301":     "cafe cafe",
		"Straße Łódź Øl":      "strasse lodz ol",
		"ПРИВЕТ Ёж":           "привет еж",
		"ΟΔΟΣ οδός":           "οδοσ οδοσ",
		"İstanbul":            "istanbul",
		"日本語 が 한글":            "日本語 が 한글",
		"ＡＢＣ ﬁle":             "abc file",
		"don’t":               "don't",
		"a\r\n\tb\u2028c\x00": "a b c ",
	} {
		if got := Fold(text); got != want {
			t.Errorf("Fold(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestFoldTreatsASCIIAlikeInAnyCompany(t *testing.T) {
	for a := range rune(128) {
		for b := range rune(128) {
			text := string([]rune{a, b})
			if alone, mixed := Fold(text), Fold(text+"é"); alone+"e" != mixed {
				t.Fatalf("%q folds to %q alone, but %q", text, alone, mixed)
			}
		}
	}
}
