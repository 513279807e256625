// Package handoff reads a handoff as people and agents write one: as YAML, or as
// a list with an item on each line.
package handoff

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// Lines reads an item from each line that is not blank, without its bullet.
func Lines(list string) []string {
	var items []string
	for line := range strings.Lines(strings.ReplaceAll(list, "\r", "\n")) {
		line = strings.TrimSpace(line)
		bullet, rest, _ := strings.Cut(line, " ")
		if bullet == "-" || bullet == "*" {
			line = strings.TrimSpace(rest)
		}
		if line != "" {
			items = append(items, line)
		}
	}
	return items
}

const keysHint = "the keys are done, remaining, decisions and uncertain, each with a list or a text"

// Parse reads YAML with the keys done, remaining, decisions and uncertain.
func Parse(source string) (journal.Handoff, error) {
	var h journal.Handoff
	// Check the size first, since parsed YAML takes many times the memory of its text.
	if err := text.Check("the handoff", source); err != nil {
		return h, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(unfenced(source)))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return h.Tidy(), nil
		}
		if err != nil {
			return h, fault.New(fault.InvalidInput, "cannot read the handoff: %w", err).
				WithHint("indent with spaces, and quote an item that starts with punctuation or has several colons")
		}
		if err := readSections(&h, document.Content[0]); err != nil {
			return h, err
		}
	}
}

// unfenced drops the Markdown fence that agents put around YAML out of habit.
func unfenced(source string) string {
	opening, rest, _ := strings.Cut(strings.TrimSpace(source), "\n")
	inside, closed := strings.CutSuffix(rest, "\n```")
	if closed && strings.HasPrefix(opening, "```") {
		return "\n" + inside // The blank line keeps the line numbers in errors right.
	}
	return source
}

// readSections adds the items of one YAML document to h.
func readSections(h *journal.Handoff, root *yaml.Node) error {
	if root.Tag == "!!null" {
		return nil
	}
	if root.Kind != yaml.MappingNode {
		return fault.New(fault.InvalidInput, "line %d of the handoff has no key", root.Line).WithHint(keysHint)
	}
	sections := map[string]*[]string{
		"done":      &h.Done,
		"remaining": &h.Remaining,
		"decisions": &h.Decisions,
		"decision":  &h.Decisions,
		"uncertain": &h.Uncertain,
	}
	// A mapping's content is its keys and values in turn.
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		section, known := sections[strings.ToLower(key.Value)]
		if !known {
			return fault.New(fault.InvalidInput,
				"unknown key %q on line %d of the handoff", text.Clip(key.Value, 40), key.Line).
				WithHint(keysHint)
		}
		items, err := itemsOf(root.Content[i+1])
		if err != nil {
			return err
		}
		*section = append(*section, items...)
	}
	return nil
}

// itemsOf returns the items under a key. People do not quote their items, so it turns back into text what YAML
// took for structure: "fix: parser" is an item and not a mapping.
func itemsOf(node *yaml.Node) ([]string, error) {
	isYAMLSyntax := node.Kind == yaml.AliasNode || node.Anchor != "" || node.Style&yaml.TaggedStyle != 0
	if isYAMLSyntax {
		return nil, fault.New(fault.InvalidInput,
			"line %d of the handoff starts an item with *, & or !, which YAML would drop", node.Line).
			WithHint("put that item in quotes")
	}
	if node.Kind == yaml.ScalarNode {
		return scalarItems(node), nil
	}
	var items []string
	for i, child := range node.Content {
		words, err := itemsOf(child)
		if err != nil {
			return nil, err
		}
		isKey := i%2 == 0
		switch {
		case node.Kind != yaml.MappingNode:
			items = append(items, words...)
		case isKey:
			items = append(items, strings.Join(words, " ")+":")
		case child.Kind == yaml.ScalarNode: // Join "parser" to its key "fix:".
			items[len(items)-1] += " " + strings.Join(words, "")
		default:
			items = append(items, words...)
		}
	}
	return items, nil
}

// scalarItems returns a scalar as one item, or none if it is null. In an unquoted "see #12", YAML takes #12 for
// a comment, so it is put back. A # with a space after it does start a comment.
func scalarItems(node *yaml.Node) []string {
	if node.Tag == "!!null" {
		return nil
	}
	comment := node.LineComment
	isUnquoted := node.Style == 0
	if isUnquoted && len(comment) > 1 && comment[1] != ' ' {
		return []string{node.Value + " " + comment}
	}
	return []string{node.Value}
}
