// Package text reads, bounds and shows what users write, which is data and never
// a terminal escape.
package text

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tandem/tandem/internal/fault"
)

// The limits, in bytes, on one stored text and on all that one command reads.
const (
	MaxText  = 1 << 20
	MaxInput = 8 << 20
)

// Check refuses a text that cannot be stored as it is. what names it for the user.
func Check(what, s string) error {
	switch {
	case len(s) > MaxText:
		return fault.New(fault.InvalidInput, "%s has %d bytes; the limit is %d", what, len(s), MaxText).
			WithHint("keep it in a file, and name the file")
	case !utf8.ValidString(s):
		return fault.New(fault.InvalidInput, "%s is not valid UTF-8", what).WithHint("save or convert it as UTF-8")
	}
	return nil
}

// Decode yields r as UTF-8, obeying and dropping a byte order mark.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, xunicode.BOMOverride(transform.Nop))
}

// Read takes all of r, up to limit bytes, as text with Unix line ends.
func Read(what string, r io.Reader, limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), int64(limit)+1))
	if err != nil {
		return "", fault.New(fault.InvalidInput, "read %s: %w", what, err)
	}
	if len(data) > limit {
		return "", fault.New(fault.InvalidInput,
			"%s is too long: the limit on one command's input is %d bytes", what, MaxInput)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

// Safe replaces the characters that would drive a terminal. Newlines and tabs stay.
func Safe(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return -1
		case overridesDirection(r), unicode.IsControl(r) && r != '\n' && r != '\t':
			return utf8.RuneError
		default:
			return r
		}
	}, s)
}

// Line makes s safe and puts it on one line.
func Line(s string) string { return Safe(strings.Join(strings.Fields(s), " ")) }

// Note is a message as a command or a hook gives it, after "note: ". A later line that starts the same way is indented,
// or one comment could pass for a second, from someone else.
func Note(message string) string {
	return "note: " + strings.ReplaceAll(Safe(message), "\nnote:", "\n  note:")
}

// Clip cuts s to at most limit bytes, between characters, marking the cut.
func Clip(s string, limit int) string {
	const mark = "…"
	if len(s) <= limit {
		return s
	}
	if limit < len(mark) {
		return ""
	}
	cut := limit - len(mark)
	for cut > 0 && !utf8.RuneStart(s[cut]) {
		cut--
	}
	return s[:cut] + mark
}

// Join is strings.Join for named string types.
func Join[S ~string](items []S, separator string) string {
	plain := make([]string, len(items))
	for i, item := range items {
		plain[i] = string(item)
	}
	return strings.Join(plain, separator)
}

// Count gives "1 file" or "2 files".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Age gives a duration in its largest unit, such as "5m" or "3d".
func Age(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(0, d/time.Second))
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%dh", d/time.Hour)
	default:
		return fmt.Sprintf("%dd", d/(24*time.Hour))
	}
}

// ParseDuration reads a length of time such as 90s, 2h30m, 7d or 2w.
func ParseDuration(s string) (time.Duration, error) {
	plain, scale := strings.ToLower(strings.TrimSpace(s)), int64(1)
	for suffix, hours := range map[string]int64{"d": 24, "w": 7 * 24} {
		if number, ok := strings.CutSuffix(plain, suffix); ok {
			plain, scale = number+"h", hours
		}
	}
	d, err := time.ParseDuration(plain)
	if err != nil || d < 0 || int64(d) > math.MaxInt64/scale {
		return 0, fault.New(fault.InvalidInput, "cannot read %q as a length of time", Clip(s, 40)).
			WithHint("write it like 90s, 15m, 2h or 7d")
	}
	return d * time.Duration(scale), nil
}

// ShortCommit abbreviates a commit's id, as git does.
func ShortCommit(id string) string { return id[:min(len(id), 7)] }

// EndsWithPath reports whether one slash-separated path ends with another.
func EndsWithPath(long, short string) bool {
	return long == short || strings.HasSuffix(long, "/"+short)
}

// ShellPath is ShellWord for a path. One that starts with a dash gets ./ before it,
// so that the command does not read it as a flag.
func ShellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return ShellWord(path)
}

// ShellWord quotes s for a command that the reader may paste.
func ShellWord(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
