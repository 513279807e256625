package text

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestReadGivesCleanText(t *testing.T) {
	for _, saved := range []string{"é\nb", "\ufeffé\r\nb", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"} {
		if got, err := Read("it", strings.NewReader(saved), 10); got != "é\nb" || err != nil {
			t.Errorf("Read(%q) = %q, %v", saved, got, err)
		}
	}
	if _, err := Read("it", strings.NewReader("too long"), 7); err == nil {
		t.Error("read past the limit")
	}
}

func TestSafeLeavesNoEscape(t *testing.T) {
	if got, want := Safe("a\x1b[2J\u009b\u202e\r\n\tб"), "a\ufffd[2J\ufffd\ufffd\n\tб"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClipCutsBetweenCharacters(t *testing.T) {
	const whole = "aб日😀z"
	for limit := range len(whole) + 1 {
		got := Clip(whole, limit)
		if len(got) > limit || !utf8.ValidString(got) || !strings.HasPrefix(whole, strings.TrimSuffix(got, "…")) || (got == whole) != (limit == len(whole)) {
			t.Errorf("Clip to %d gives %q", limit, got)
		}
	}
}

func TestParseDuration(t *testing.T) {
	const refused, untidy = -1, " 2H30m"
	for typed, want := range map[string]time.Duration{
		"90s": 90 * time.Second, untidy: 150 * time.Minute, "1.5d": 36 * time.Hour, "2w": 336 * time.Hour, "0": 0,
		"": refused, "7": refused, "-1h": refused, "99999w": refused,
	} {
		got, err := ParseDuration(typed)
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("ParseDuration(%q) = %v, want %v", typed, got, want)
		}
	}
}
