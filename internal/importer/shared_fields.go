package importer

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// assign makes the assignees of work that has begun its implementers. On other
// issues they become labels, since nobody here holds what they have not started.
func (d *draft) assign(assignees []string) {
	for _, assignee := range assignees {
		if d.Issue.Status == todo.Open || d.Issue.Status == todo.Blocked {
			d.addLabel("assignee:" + assignee)
		} else {
			d.Issue.Implementer = session.ID(assignee)
			d.addImplementer(d.Issue.Implementer)
		}
	}
	d.claimForImplementer()
}

// addComment reads a comment of beads or of GitHub.
func (s *Source) addComment(d *draft, comment gjson.Result) {
	r := newRecord(comment)
	entry := journal.Entry{
		Type: journal.Comment, Text: r.text("text", "body"), Session: session.ID(nameOf(r.get("author", "user"))),
		At: s.time(d.name(), r, "created_at"),
	}
	if comment.Type == gjson.String {
		entry.Text = comment.Str
	}
	if entry.Text == "" {
		s.skip(Comments, "a comment on "+d.name(), "it has no text")
		return
	}
	// beads numbers comments anew in each clone, so its ids cannot tell them apart.
	entry.Origin = d.name() + ":comment:" + digest(fmt.Sprint(entry.At.Unix(), entry.Session, entry.Text))
	d.addEntry(Comments, entry)
}

// nameOf reads a user, a label or a milestone, given as an object or by name alone.
func nameOf(value gjson.Result) string {
	if value.IsObject() {
		return newRecord(value).word("login", "name", "title")
	}
	return own(strings.TrimSpace(value.String()))
}
