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

// Lines reads an item from each line, less any bullet.
func Lines(list string) []string {
	var items []string
	for line := range strings.Lines(strings.ReplaceAll(list, "\r", "\n")) {
		line = strings.TrimSpace(line)
		if bullet, rest, _ := strings.Cut(line, " "); bullet == "-" || bullet == "*" {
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
	// No handoff that can be stored needs more, and parsing multiplies it in memory.
	if err := text.Check("the handoff", source); err != nil {
		return h, err
	}
	decoder := yaml.NewDecoder(strings.NewReader(unfenced(source)))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return h.Tidy(), nil
		} else if err != nil {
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
	if inside, closed := strings.CutSuffix(rest, "\n```"); closed && strings.HasPrefix(opening, "```") {
		return "\n" + inside
	}
	return source
}

func readSections(h *journal.Handoff, root *yaml.Node) error {
	if root.Tag == "!!null" {
		return nil
	}
	if root.Kind != yaml.MappingNode {
		return fault.New(fault.InvalidInput, "line %d of the handoff has no key", root.Line).WithHint(keysHint)
	}
	sections := map[string]*[]string{
		"done": &h.Done, "remaining": &h.Remaining, "decisions": &h.Decisions, "decision": &h.Decisions, "uncertain": &h.Uncertain,
	}
	for i := 0; i < len(root.Content); i += 2 {
		key := root.Content[i]
		section, known := sections[strings.ToLower(key.Value)]
		if !known {
			return fault.New(fault.InvalidInput, "unknown key %q on line %d of the handoff", text.Clip(key.Value, 40), key.Line).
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

// itemsOf gives back as text what YAML took for structure: "fix: parser" is an
// item, not a mapping, and "see #12" has no comment.
func itemsOf(node *yaml.Node) ([]string, error) {
	switch {
	case node.Kind == yaml.AliasNode, node.Anchor != "", node.Style&yaml.TaggedStyle != 0:
		return nil, fault.New(fault.InvalidInput, "line %d of the handoff starts an item with *, & or !, which YAML would drop", node.Line).
			WithHint("put that item in quotes")
	case node.Kind == yaml.ScalarNode && node.Tag == "!!null":
		return nil, nil
	case node.Kind == yaml.ScalarNode:
		if comment := node.LineComment; node.Style == 0 && len(comment) > 1 && comment[1] != ' ' {
			return []string{node.Value + " " + comment}, nil
		}
		return []string{node.Value}, nil
	}
	var items []string
	for i, child := range node.Content {
		words, err := itemsOf(child)
		if err != nil {
			return nil, err
		}
		switch isKey := i%2 == 0; {
		case node.Kind != yaml.MappingNode:
			items = append(items, words...)
		case isKey:
			items = append(items, strings.Join(words, " ")+":")
		case child.Kind == yaml.ScalarNode:
			items[len(items)-1] += " " + strings.Join(words, "")
		default:
			items = append(items, words...)
		}
	}
	return items, nil
}
