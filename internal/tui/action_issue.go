package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// issueFields makes the fields of a form for an issue. The function changes returns those that the user has changed.
func issueFields(issue todo.Issue) (fields []field, changes func() coord.Fields) {
	title := newShortField("Title", issue.Title, "what is to be done")
	kind := newChoiceField("Type", todo.Types(), issue.Type)
	priority := newChoiceField("Priority", todo.Priorities(), issue.Priority)
	labels := newShortField("Labels", strings.Join(issue.Labels, ", "), "with commas between")
	description := newLongField("Description", issue.Description, "what an agent needs to know")
	acceptance := newLongField("Acceptance", issue.Acceptance, "how a reviewer can tell that it is done")

	changes = func() coord.Fields {
		changed := coord.Fields{
			Title:       valueIfChanged(title),
			Type:        valueIfChanged(kind),
			Priority:    valueIfChanged(priority),
			Description: valueIfChanged(description),
			Acceptance:  valueIfChanged(acceptance),
		}
		if labels.changed() {
			changed.Labels = new(strings.Split(labels.value(), ","))
		}
		return changed
	}
	return []field{title, kind, priority, labels, description, acceptance}, changes
}

func (m *model) create() {
	fields, changes := issueFields(todo.Issue{Type: todo.Task, Priority: todo.P2})
	var created todo.ID
	f := &form{title: "New issue", verb: "create", fields: fields}
	f.action = func() action {
		typed := changes()
		return action{"Creating the issue", func(ctx context.Context) (string, error) {
			result, err := m.project.Issues().Create(ctx, typed)
			created = result.ID
			return "Created " + string(created), err
		}}
	}
	f.onSaved = func() { m.board.justCreated = created }
	m.openDialog(f)
}

func (m *model) edit(issue todo.Issue) {
	// A text area drops the lines after these, so saving the form would lose them.
	const maxLines = 10_000
	if strings.Count(issue.Description+issue.Acceptance, "\n") >= maxLines {
		tooLong := fault.New(fault.InvalidInput, "%s has more than %d lines", issue.ID, maxLines).
			WithHint("td update %s --description @FILE", issue.ID)
		m.openDialog(newErrorDialog("Too long to edit here", tooLong))
		return
	}
	fields, changes := issueFields(issue)
	f := &form{title: "Edit " + string(issue.ID), verb: "save", fields: fields}
	f.action = func() action { return m.saveAction(issue, changes()) }
	m.openDialog(f)
}

func (m *model) saveAction(issue todo.Issue, changes coord.Fields) action {
	update := coord.Update{Move: coord.Move{Issues: idList(issue)}, Fields: changes, Erase: true}
	return action{"Saving " + string(issue.ID), func(ctx context.Context) (string, error) {
		_, err := m.project.Issues().Update(ctx, update)
		return "Saved " + string(issue.ID), err
	}}
}

func (m *model) prioritize(issue todo.Issue) {
	priorities := todo.Priorities()
	choices := &menu{title: "Priority of " + string(issue.ID)}
	for n, meaning := range []string{"critical", "high", "normal", "low", "lowest"} {
		choices.options = append(choices.options, line{prioritySpan(priorities[n]), plain.text("  " + meaning)})
	}
	choices.at = slices.Index(priorities, issue.Priority)
	choices.pick = func(n int) tea.Cmd {
		return m.perform(m.saveAction(issue, coord.Fields{Priority: &priorities[n]}), nil)
	}
	m.openDialog(choices)
}

func (m *model) comment(issue todo.Issue) {
	id := string(issue.ID)
	comment := newLongField("Comment", "", "")
	f := &form{title: "Comment on " + id, intro: titleSpan(&issue), verb: "send", fields: []field{comment}}
	f.action = func() action {
		statement := coord.Statement{Issue: id, Type: journal.Comment, Text: comment.value()}
		return action{"Commenting on " + id, func(ctx context.Context) (string, error) {
			_, err := m.project.Journal().Log(ctx, statement)
			return "Commented on " + id, err
		}}
	}
	m.openDialog(f)
}

// release opens issues again that a stale session had in progress. coord refuses if the holder is alive after all.
func (m *model) release() {
	issues := m.issuesToRelease()
	if len(issues) == 0 {
		m.say(faint.text("Nothing here is in progress."))
		return
	}
	var ids []string
	var consequence strings.Builder
	for _, issue := range issues {
		ids = append(ids, string(issue.ID))
		fmt.Fprintf(&consequence, "%s %s\n", issue.ID, text.Line(issue.Title))
	}
	consequence.WriteString("\nIt is open again for anyone, and its locks end. Its journal and its files stay.")

	question := "Release the work of " + m.sessionName(issues[0].Claim.Session) + "?"
	allIDs := strings.Join(ids, " ")
	m.confirm(question, consequence.String(), action{"Releasing " + allIDs, func(ctx context.Context) (string, error) {
		_, err := m.project.Claims().Unstart(ctx, coord.Move{Issues: ids})
		return "Released " + allIDs, err
	}})
}

// issuesToRelease is the selected issue or, in the agents' view, all that the selected session has in progress.
func (m *model) issuesToRelease() []todo.Issue {
	if m.isShowing(&m.agents) {
		return m.agents.issuesInProgress()
	}
	issue := m.currentView().selectedIssue()
	if issue == nil || !issue.Claim.Held() {
		return nil
	}
	return []todo.Issue{*issue}
}

func (m *model) copyID() tea.Cmd {
	issue := m.requireSelection()
	if issue == nil {
		return nil
	}
	m.say(green.text("✓ Copied " + string(issue.ID)))
	return tea.SetClipboard(string(issue.ID))
}
