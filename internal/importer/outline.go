package importer

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// outline is a list of work that people go on editing after it was imported: a Markdown plan, a tag of Task Master or
// a Backlog.md project. Its ids, if it has any, are unique only within it, so [Source.Recognise] has to work out which
// issues its items are before they can be planned.
type outline struct {
	// scope keeps apart outlines that are never the same, however alike: two tools', or two tags of one file.
	scope string
	title string
	items []*item
}

// item is a task or a heading. Its draft's id serves only to name it in the account.
type item struct {
	*draft
	// name is the id that the file gives it, such as T001, or "".
	name string
	// key is its title as it is compared with an earlier import's.
	key    string
	parent *item
	// heading says that it only groups other items.
	heading bool
	// needs are the items that it depends on, and follows those that it comes after because of the order of phases.
	// A parent or a dependency that is not in the file stays in the draft, as it was written.
	needs, follows []*item
}

// addItem adds an item, whose title must be set. One that has a name can be found by it afterwards.
func (o *outline) addItem(d *draft, name string, parent *item) *item {
	added := &item{draft: d, name: name, key: titleKey(d.Issue.Title), parent: parent}
	if name != "" {
		d.Issue.Aliases = append(d.Issue.Aliases, name)
	}
	o.items = append(o.items, added)
	return added
}

// titleKey drops what changes when a title is only tidied or marked as done: case, spacing, a full stop, an emoji.
func titleKey(title string) string {
	decoration := func(r rune) bool { return strings.ContainsRune(" .:\ufe0f", r) || unicode.Is(unicode.So, r) }
	spaced := strings.Join(strings.Fields(text.Fold(title)), " ")
	return cmp.Or(strings.TrimFunc(spaced, decoration), spaced)
}

// hasGenericTitle reports whether many different plans could have the outline's title.
func (o *outline) hasGenericTitle() bool {
	generic := []string{"plan", "the", "implementation", "project", "tasks", "task", "list", "todo", "checklist"}
	telling := func(word string) bool { return !slices.Contains(generic, word) }
	return !slices.ContainsFunc(strings.Fields(titleKey(o.title)), telling)
}

// dependOn records a dependency, which is on an item or, if that is nil, on whatever was written.
func (i *item) dependOn(other *item, written string) {
	if other == nil {
		i.Issue.DependsOn = append(i.Issue.DependsOn, todo.ID(written))
		return
	}
	i.needs = append(i.needs, other)
}

// setOwnStatus reads the statuses that Task Master and Backlog.md have and Tandem has not.
func (s *Source) setOwnStatus(d *draft, word string) {
	word = strings.Join(strings.Fields(word), "_")
	switch word {
	case "pending", "to_do", "todo":
		d.Issue.Status = todo.Open
	case "done", "completed":
		d.Issue.Status = todo.Closed
	case "cancelled", "canceled", "won't_do":
		d.Issue.Status, d.Issue.OutcomeTag = todo.Closed, todo.Abandoned
	case "deferred", "draft":
		d.Issue.Status = todo.Blocked
		d.addLabel(word)
	default:
		s.setStatus(d, word)
	}
}

// paragraphs joins the texts that are not blank.
func paragraphs(texts ...string) string {
	var kept []string
	for _, t := range texts {
		if strings.TrimSpace(t) != "" {
			kept = append(kept, strings.TrimSpace(t))
		}
	}
	return strings.Join(kept, "\n\n")
}
