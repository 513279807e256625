package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	blockBegin = "<!-- tandem:begin -->"
	blockEnd   = "<!-- tandem:end -->"
)

// A Block is a marked stretch of a Markdown text. People write inside it too, so
// its edits keep every line that is not one of Tandem's.
type Block struct {
	// Own is every line that Tandem may have written in the block.
	Own string
}

// Set makes body Tandem's part of the block, adding the block at the end if there is none.
func (b Block) Set(text, body string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil {
		return "", err
	}
	if start == end {
		return appendParagraph(text, blockBegin+"\n"+body+blockEnd+"\n"), nil
	}
	ours, theirs := b.split(text[start:end])
	wanted, _ := b.split(body)
	if slices.Equal(ours, wanted) {
		return text, nil
	}
	block := blockBegin + "\n" + body + theirs + blockEnd + "\n"
	return text[:start] + inStyleOf(text, block) + text[end:], nil
}

// Remove takes the block out, and leaves in its place the lines that the user wrote in it.
func (b Block) Remove(text string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil || start == end {
		return text, err
	}
	_, theirs := b.split(text[start:end])
	if theirs != "" {
		return text[:start] + inStyleOf(text, theirs) + text[end:], nil
	}
	return cutParagraph(text, start, end), nil
}

// split divides a block into Tandem's lines, less the blank ones and the marks, and the user's text.
func (b Block) split(block string) (ours []string, theirs string) {
	own := strings.Split(b.Own, "\n")
	var kept strings.Builder
	for line := range strings.Lines(strings.ReplaceAll(block, "\r\n", "\n")) {
		words := strings.TrimSpace(line)
		if words == blockBegin || words == blockEnd {
			continue
		}
		if words != "" && slices.Contains(own, words) {
			ours = append(ours, words)
		} else {
			kept.WriteString(line)
		}
	}
	if strings.TrimSpace(kept.String()) == "" {
		return ours, ""
	}
	return ours, strings.Trim(kept.String(), "\n") + "\n"
}

// HasBlock reports whether a text has a marked block.
func HasBlock(text string) bool {
	start, end, _ := findBlock(text)
	return start != end
}

// findBlock returns the span of the marked block, which is empty if there is none.
func findBlock(text string) (start, end int, err error) {
	if strings.ContainsRune(text, 0) {
		return 0, 0, errors.New("it is not UTF-8 text")
	}
	var begins, ends []int
	offset := markLength(text)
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
