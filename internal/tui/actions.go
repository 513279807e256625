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

// action is one write, made as the user's own session.
type action struct {
	// doing names it while it runs, as in "Landing td-a1b2c3".
	doing string
	// run says what it did.
	run func(context.Context) (string, error)
}

// perform runs an action beside the loop, and shows what came of it. ended may be nil.
func (m *model) perform(a action, ended func(error)) tea.Cmd {
	m.doing = append(m.doing, a.doing)
	return background(m, a.run, func(did string, err error) tea.Cmd {
		at := slices.Index(m.doing, a.doing)
		m.doing = slices.Delete(m.doing, at, at+1)
		if ended != nil {
			ended(err)
		}
		if err != nil {
			m.open(refusal(a.doing+" failed", err))
		} else {
			m.said = append(m.said, green.on("✓ "+did))
		}
		return m.refreshNow()
	})
}

// confirm performs an action once the user has agreed to what it will do.
func (m *model) confirm(title, consequence string, a action) tea.Cmd {
	return m.open(question(title, consequence, func() tea.Cmd { return m.perform(a, nil) }))
}

func only(i todo.Issue) []string { return []string{string(i.ID)} }

// issueForm has the fields of an issue. fields gives those that the user changed.
func issueForm(i todo.Issue) (f *form, fields func() coord.Fields) {
	title := newShortField("Title", i.Title, "what is to be done")
	kind := newChoiceField("Type", todo.Types(), i.Type)
	priority := newChoiceField("Priority", todo.Priorities(), i.Priority)
	labels := newShortField("Labels", strings.Join(i.Labels, ", "), "with commas between")
	description := newLongField("Description", i.Description, "what an agent needs to know")
	acceptance := newLongField("Acceptance", i.Acceptance, "how a reviewer can tell that it is done")
	return &form{fields: []field{title, kind, priority, labels, description, acceptance}}, func() coord.Fields {
		changes := coord.Fields{
			Title: edited(title), Type: edited(kind), Priority: edited(priority),
			Description: edited(description), Acceptance: edited(acceptance),
		}
		if labels.changed() {
			changes.Labels = new(strings.Split(labels.value(), ","))
		}
		return changes
	}
}

func (m *model) create() tea.Cmd {
	f, fields := issueForm(todo.Issue{Type: todo.Task, Priority: todo.P2})
	var made coord.Result
	f.title, f.verb = "New issue", "create"
	f.action = func() action {
		given := fields()
		return action{"Creating the issue", func(ctx context.Context) (_ string, err error) {
			made, err = m.project.Issues().Create(ctx, given)
			return "Created " + string(made.ID), err
		}}
	}
	f.saved = func() { m.board.awaited = made.ID }
	return m.open(f)
}

func (m *model) edit(i todo.Issue) tea.Cmd {
	const mostLines = 10_000 // a text area drops the rest
	if strings.Count(i.Description+i.Acceptance, "\n") >= mostLines {
		return m.open(refusal("Too long to edit here", fault.New(fault.InvalidInput, "%s has more than %d lines", i.ID, mostLines).
			WithHint("td update %s --description @FILE", i.ID)))
	}
	f, fields := issueForm(i)
	f.title, f.verb = "Edit "+string(i.ID), "save"
	f.action = func() action { return m.update(i, fields()) }
	return m.open(f)
}

func (m *model) update(i todo.Issue, fields coord.Fields) action {
	return action{"Saving " + string(i.ID), func(ctx context.Context) (string, error) {
		_, err := m.project.Issues().Update(ctx, coord.Update{Move: coord.Move{Issues: only(i)}, Fields: fields, Erase: true})
		return "Saved " + string(i.ID), err
	}}
}

func (m *model) prioritize(i todo.Issue) tea.Cmd {
	priorities := todo.Priorities()
	d := &menu{title: "Priority of " + string(i.ID), cursor: cursor{at: slices.Index(priorities, i.Priority)}, pick: func(n int) tea.Cmd {
		return m.perform(m.update(i, coord.Fields{Priority: &priorities[n]}), nil)
	}}
	for n, meaning := range []string{"critical", "high", "normal", "low", "lowest"} {
		d.options = append(d.options, line{priorityInk(priorities[n]).on(string(priorities[n])), plain.on("  " + meaning)})
	}
	return m.open(d)
}

// ask opens a form for one text about an issue.
func (m *model) ask(f form, field *longField, do func(typed string) action) tea.Cmd {
	f.fields, f.action = append(f.fields, field), func() action { return do(field.value()) }
	return m.open(&f)
}

func (m *model) comment(i todo.Issue) tea.Cmd {
	f := form{title: "Comment on " + string(i.ID), intro: titleOf(&i), verb: "send"}
	return m.ask(f, newLongField("Comment", "", ""), func(words string) action {
		return action{"Commenting on " + string(i.ID), func(ctx context.Context) (string, error) {
			_, err := m.project.Journal().Log(ctx, coord.Statement{Issue: string(i.ID), Type: journal.Comment, Text: words})
			return "Commented on " + string(i.ID), err
		}}
	})
}

func (m *model) submit(i todo.Issue) tea.Cmd {
	consequence := "Nobody else holds it, so you count as its implementer and cannot approve it."
	if i.Claim.Held() && !m.sessions[i.Claim.Session].Current {
		consequence = fmt.Sprintf("What %s has committed goes up for review on its behalf, so you may still approve it.", m.who(i.Claim.Session, "").text)
	}
	return m.confirm("Submit "+string(i.ID)+" for review?", i.Title+"\n\n"+consequence,
		action{"Submitting " + string(i.ID), func(ctx context.Context) (string, error) {
			_, err := m.project.Reviews().Submit(ctx, coord.Submit{Move: coord.Move{Issues: only(i)}, OnBehalf: true})
			return "Submitted " + string(i.ID), err
		}})
}

// release gives up the selected issue or, among the agents, all that the selected
// session has in progress. coord refuses if the holder is alive after all.
func (m *model) release() tea.Cmd {
	var issues []todo.Issue
	if m.view() == &m.agents {
		issues = m.agents.inProgress()
	} else if i := m.view().subject(); i != nil && i.Claim.Held() {
		issues = append(issues, *i)
	}
	if len(issues) == 0 {
		m.said = []span{faint.on("Nothing here is in progress.")}
		return nil
	}
	var ids []string
	var list strings.Builder
	for _, i := range issues {
		ids = append(ids, string(i.ID))
		fmt.Fprintf(&list, "%s %s\n", i.ID, text.Line(i.Title))
	}
	holder := m.who(issues[0].Claim.Session, "").text
	return m.confirm("Release the work of "+holder+"?", list.String()+"\nIt is open again for anyone, and its locks end. Its journal and its files stay.",
		action{"Releasing " + strings.Join(ids, " "), func(ctx context.Context) (string, error) {
			_, err := m.project.Claims().Unstart(ctx, coord.Move{Issues: ids})
			return "Released " + strings.Join(ids, " "), err
		}})
}

func (m *model) copyID(i todo.Issue) tea.Cmd {
	m.said = []span{green.on("✓ Copied " + string(i.ID))}
	return tea.SetClipboard(string(i.ID))
}
