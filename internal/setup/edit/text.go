// Package edit changes people's settings files in place. Every edit keeps the
// bytes it has no business with, and has an inverse that takes it out again.
package edit

import (
	"errors"
	"fmt"
	"strings"
)

const (
	byteOrderMark = "\ufeff"
	blockBegin    = "<!-- tandem:begin -->"
	blockEnd      = "<!-- tandem:end -->"
)

// SetBlock makes body the content of the marked block of a Markdown text,
// adding the block at the end if there is none.
func SetBlock(text, body string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil {
		return "", err
	}
	block := blockBegin + "\n" + body + blockEnd + "\n"
	if start == end {
		return appendParagraph(text, block), nil
	}
	if SameText(text[start:end], block) {
		return text, nil
	}
	return text[:start] + inStyleOf(text, block) + text[end:], nil
}

// RemoveBlock takes the marked block out of a Markdown text.
func RemoveBlock(text string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil || start == end {
		return text, err
	}
	return cutParagraph(text, start, end), nil
}

// SameText compares texts as an editor or a checkout on Windows may have saved them.
func SameText(a, b string) bool {
	plain := func(text string) string {
		return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n"))
	}
	return plain(a) == plain(b)
}

// findBlock returns the span of the marked block, which is empty if there is none.
func findBlock(text string) (start, end int, err error) {
	if strings.ContainsRune(text, 0) {
		return 0, 0, errors.New("it is not UTF-8 text")
	}
	var begins, ends []int
	offset := len(text) - len(strings.TrimPrefix(text, byteOrderMark))
	for line := range strings.Lines(text[offset:]) {
		switch strings.TrimSpace(line) {
		case blockBegin:
			begins = append(begins, offset)
		case blockEnd:
			ends = append(ends, offset+len(line))
		}
		offset += len(line)
	}
	switch {
	case len(begins)+len(ends) == 0:
		return 0, 0, nil
	case len(begins) != 1 || len(ends) != 1 || ends[0] <= begins[0]:
		return 0, 0, fmt.Errorf("it should have one %s line and, below it, one %s line", blockBegin, blockEnd)
	}
	return begins[0], ends[0], nil
}

func newlineOf(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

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
