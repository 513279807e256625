package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// setPriorityFromLabels gives an issue the most urgent priority that its labels name, if they name any.
func (s *Source) setPriorityFromLabels(d *draft) {
	var named []todo.Priority
	for _, label := range d.Issue.Labels {
		priority, isAboutPriority := priorityIn(label)
		if priority != "" {
			named = append(named, priority)
		} else if isAboutPriority {
			const remark = "the label %q names no known priority, so it is only a label"
			s.adjust(d.name(), fmt.Sprintf(remark, text.Clip(label, 40)))
		}
	}
	if len(named) > 0 {
		d.Issue.Priority = slices.Min(named)
	}
}

var (
	// leadingEmoji is an emoji that is spelt out, as in ":fire: P0".
	leadingEmoji = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^:\w+:`) })
	// numberedPriority is a word such as p1 or pri2.
	numberedPriority = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:p|pri|prio|priority)(\d)$`)
	})
)

// priorityIn reads labels such as "P1", "prio:p1", "priority/high", "P-low", "p2-nice-to-have" and "high priority".
// A bare "high" or "critical" may as well be a severity, and is left alone.
func priorityIn(label string) (priority todo.Priority, isAboutPriority bool) {
	label = leadingEmoji().ReplaceAllString(strings.ToLower(label), "")
	words := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if len(words) == 0 {
		return "", false
	}
	meansPriority := func(word string) bool { return word == "priority" || word == "prio" || word == "pri" }
	last := len(words) - 1
	switch {
	case numberedPriority().MatchString(words[0]):
		return levelOf(words[:1]), true
	case meansPriority(words[0]):
		return levelOf(words[1:]), true
	case words[0] == "p":
		// "P-linux" names a platform, so this counts as being about priority only if a known level follows.
		priority = levelOf(words[1:])
	case meansPriority(words[last]):
		priority = levelOf(words[:last])
	}
	return priority, priority != ""
}

// levelOf reads the words of a label that say how urgent it is. A level is one word, such as "high", or two, such as
// "very high". Any words after it are ignored.
func levelOf(words []string) todo.Priority {
	if len(words) == 0 {
		return ""
	}
	first := numberedPriority().ReplaceAllString(words[0], "$1")
	if priority, err := todo.ParsePriority(first); err == nil {
		return priority
	}
	levels := map[string]todo.Priority{
		"urgent": todo.P0, "blocker": todo.P0, "very high": todo.P0, "top": todo.P0,
		"important": todo.P1, "major": todo.P1,
		"important longterm": todo.P2, "med": todo.P2, "mid": todo.P2, "moderate": todo.P2,
		"minor": todo.P3, "backlog": todo.P3,
		"trivial": todo.P4, "very low": todo.P4,
	}
	firstTwo := strings.Join(words[:min(2, len(words))], " ")
	return cmp.Or(levels[firstTwo], levels[first])
}

// typeIn reads labels such as "bug", "enhancement" and "type: chore".
func typeIn(label string) (todo.Type, bool) {
	word := strings.ToLower(label)
	if at := strings.IndexAny(word, ":/"); at >= 0 {
		scope := strings.TrimSpace(word[:at])
		if scope != "" && scope != "type" && scope != "kind" {
			return "", false
		}
		word = word[at+1:]
	}
	word = strings.NewReplacer("enhancement", "feature", "documentation", "docs").Replace(word)
	known, err := todo.ParseType(word)
	return known, err == nil
}
