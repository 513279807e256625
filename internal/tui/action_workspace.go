package tui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// newWorkspace opens a form for a workspace, with the selected issue filled in if that is open.
func (m *model) newWorkspace() {
	var issueID string
	selected := m.currentView().selectedIssue()
	if selected != nil && selected.Status == todo.Open {
		issueID = string(selected.ID)
	}
	name := newShortField("Name", "", "of the worktree and its branch; by default, from the issue")
	issue := newShortField("Issue", issueID, "to keep for whoever works there, if any")
	base := newShortField("Base", "", "the branch to start from and land on, if not the usual")
	f := &form{title: "New workspace", verb: "make it", fields: []field{name, issue, base}}
	f.action = func() action {
		request := coord.NewWorkspace{
			Name:  strings.TrimSpace(name.value()),
			Issue: strings.TrimSpace(issue.value()),
			Base:  strings.TrimSpace(base.value()),
		}
		return action{"Making the workspace", func(ctx context.Context) (string, error) {
			made, err := m.project.Workspaces().New(ctx, request)
			return fmt.Sprintf("Made %s; start an agent in %s", made.Name, made.Path), err
		}}
	}
	m.openDialog(f)
}

// sync opens a menu of the workspaces to bring up to their bases, on the one that the selection belongs to.
func (m *model) sync() {
	choices := &menu{title: "Bring up to its base", options: []line{{plain.text("every workspace")}}}
	requests := []coord.SyncRequest{{All: true}}
	for _, w := range m.survey.Workspaces {
		if w.Missing || w.Branch == w.Base {
			continue
		}
		if m.isSelected(w) {
			choices.at = len(choices.options)
		}
		status := (&worktree{WorkspaceInfo: w, surveyed: true}).gitStatus()
		choices.options = append(choices.options, slices.Concat(line{plain.text(w.Name), spaces(2)}, status))
		requests = append(requests, coord.SyncRequest{Workspace: w.Path})
	}
	choices.pick = func(n int) tea.Cmd { return m.performSync(requests[n]) }
	m.openDialog(choices)
}

// isSelected reports whether the selection is on a workspace, or on one of its issues.
func (m *model) isSelected(w coord.WorkspaceInfo) bool {
	if tree := m.agents.selectedRow().worktree; tree != nil && m.isShowing(&m.agents) {
		return tree.Path == w.Path
	}
	id := m.selectedID()
	return slices.ContainsFunc(w.Issues, func(issue todo.Issue) bool { return issue.ID == id })
}

// performSync says what became of each workspace, since one that was left alone is no failure of the whole.
func (m *model) performSync(request coord.SyncRequest) tea.Cmd {
	var results []coord.Synced
	run := func(ctx context.Context) (_ string, err error) {
		results, err = m.project.Workspaces().Sync(ctx, request)
		return "Looked at " + text.Count(len(results), "workspace"), err
	}
	return m.perform(action{"Syncing", run}, func(err error) {
		if err != nil || len(results) == 0 {
			return
		}
		report := &textDialog{title: accent.text("Sync")}
		report.setContent(func(doc *document) {
			for _, result := range results {
				for _, said := range present.Synced(result) {
					doc.wrap(nil, spanOf(said))
				}
			}
		})
		m.openDialog(report)
	})
}

// link opens a menu of the workspaces that an issue could be reserved for.
func (m *model) link(issue todo.Issue) {
	isMissing := func(w coord.WorkspaceInfo) bool { return w.Missing }
	workspaces := slices.DeleteFunc(slices.Clone(m.survey.Workspaces), isMissing)
	if len(workspaces) == 0 {
		m.say(faint.text("There is no worktree to link it to."))
		return
	}
	id := string(issue.ID)
	choices := &menu{title: "Link " + id + " to"}
	for _, w := range workspaces {
		choices.options = append(choices.options, describedOption(w.Name, w.Path))
	}
	unlinkOption := len(choices.options)
	if issue.Workspace != "" {
		choices.options = append(choices.options, line{faint.text("no workspace")})
	}
	choices.pick = func(n int) tea.Cmd {
		link := func(ctx context.Context) (string, error) {
			if n == unlinkOption {
				_, err := m.project.Workspaces().Unlink(ctx, id)
				return "Unlinked " + id, err
			}
			_, err := m.project.Workspaces().Link(ctx, id, workspaces[n].Path)
			return fmt.Sprintf("Linked %s to %s", id, workspaces[n].Name), err
		}
		return m.perform(action{"Linking " + id, link}, nil)
	}
	m.openDialog(choices)
}
