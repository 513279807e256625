// Package edit changes people's settings files in place. Every edit keeps the
// rest of the file byte for byte, and has an inverse that takes it out again.
package edit

import "strings"

const byteOrderMark = "\ufeff"

// Normalize undoes what an editor or a checkout on Windows may have done to a text.
func Normalize(text string) string {
	text = strings.TrimPrefix(text, byteOrderMark)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// markLength is the length of the text's byte order mark, or 0 if it has none.
func markLength(text string) int { return len(text) - len(strings.TrimPrefix(text, byteOrderMark)) }

// inStyleOf gives an addition the line endings that the text has.
func inStyleOf(text, addition string) string {
	return strings.ReplaceAll(addition, "\n", newlineOf(text))
}

// appendParagraph adds lines after a blank one. A text that had no final
// newline still has none, which is how cutParagraph knows to restore that.
func appendParagraph(text, lines string) string {
	switch {
	case strings.TrimPrefix(text, byteOrderMark) == "":
		return text + lines
	case strings.HasSuffix(text, "\n"):
		return text + inStyleOf(text, "\n"+lines)
	default:
		return text + inStyleOf(text, "\n\n"+strings.TrimSuffix(lines, "\n"))
	}
}

// cutParagraph removes whole lines and the blank line before them.
func cutParagraph(text string, start, end int) string {
	before, newline := text[:start], newlineOf(text)
	if strings.HasSuffix(before, "\n"+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	if !strings.HasSuffix(text[:end], "\n") {
		before = strings.TrimSuffix(before, newline)
	}
	return before + text[end:]
}
