package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

func (m *model) newWorkspace() tea.Cmd {
	selected := ""
	if i := m.view().subject(); i != nil && i.Status == todo.Open {
		selected = string(i.ID)
	}
	name := newShortField("Name", "", "of the worktree and its branch; by default, from the issue")
	issue := newShortField("Issue", selected, "to keep for whoever works there, if any")
	base := newShortField("Base", "", "the branch to start from and land on, if not the usual")
	return m.open(&form{title: "New workspace", verb: "make it", fields: []field{name, issue, base}, action: func() action {
		req := coord.NewWorkspace{Name: strings.TrimSpace(name.value()), Issue: strings.TrimSpace(issue.value()), Base: strings.TrimSpace(base.value())}
		return action{"Making the workspace", func(ctx context.Context) (string, error) {
			made, err := m.project.Workspaces().New(ctx, req)
			return fmt.Sprintf("Made %s; start an agent in %s", made.Name, made.Path), err
		}}
	}})
}

func (m *model) link(i todo.Issue) tea.Cmd {
	spaces := slices.DeleteFunc(slices.Clone(m.survey.Workspaces), func(w coord.WorkspaceInfo) bool { return w.Missing })
	if len(spaces) == 0 {
		m.said = []span{faint.on("There is no worktree to link it to.")}
		return nil
	}
	d := &menu{title: "Link " + string(i.ID) + " to", pick: func(n int) tea.Cmd {
		return m.perform(action{"Linking " + string(i.ID), func(ctx context.Context) (string, error) {
			if n == len(spaces) {
				_, err := m.project.Workspaces().Unlink(ctx, string(i.ID))
				return "Unlinked " + string(i.ID), err
			}
			_, err := m.project.Workspaces().Link(ctx, string(i.ID), spaces[n].Path)
			return fmt.Sprintf("Linked %s to %s", i.ID, spaces[n].Name), err
		}}, nil)
	}}
	for _, w := range spaces {
		d.options = append(d.options, append(line{plain.on(w.Name)}.fit(24), faint.on(" "+w.Path)))
	}
	if i.Workspace != "" {
		d.options = append(d.options, line{faint.on("no workspace")})
	}
	return m.open(d)
}
