package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) workspaceListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List every worktree, with its issues, agents and changes",
		Aliases: []string{"ls"},
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			infos, err := project.Workspaces().List(ctx)
			if err != nil {
				return err
			}
			return emit(a, infos, func(p *page) { p.workspaces(infos) })
		}),
	}
}

// workspaces prints a table or, in a terminal too narrow for one, a few lines for each workspace.
func (p *page) workspaces(infos []coord.WorkspaceInfo) {
	rows := make([][]cell, len(infos))
	for i, info := range infos {
		rows[i] = workspaceRow(info)
	}
	if p.fits(rows) {
		p.table("", rows)
		return
	}
	for _, row := range rows {
		mark, name, issues, agents, changes, path := row[0], row[1], row[2], row[3], row[4], row[5]
		// The mark takes the place of the first line's indent.
		firstLine := p.tableLines("  ", [][]cell{{name, changes}})[0]
		p.put(mark.style, fmt.Sprintf("%-2s", mark.text))
		p.out.WriteString(strings.TrimLeft(firstLine, " "))
		work := slices.DeleteFunc([]cell{issues, agents}, func(c cell) bool { return c.text == "" })
		if len(work) > 0 {
			p.table("    ", [][]cell{work})
		}
		p.styledLine(path.style, "    %s", text.Line(path.text))
	}
}

func workspaceRow(w coord.WorkspaceInfo) []cell {
	mark := cell{}
	if w.Current {
		mark = cell{"*", green}
	}
	var issues []string
	for _, issue := range w.Issues {
		state := string(issue.Status)
		if issue.Approved() {
			state = "to land"
		}
		issues = append(issues, string(issue.ID)+" "+state)
	}
	return []cell{
		mark, {w.Name, bold}, {strings.Join(issues, ", "), blue}, agentsCell(w), changesCell(w), {w.Path, faint},
	}
}

// agentsCell names the live agents of a workspace or, if none is left, one that was there.
func agentsCell(w coord.WorkspaceInfo) cell {
	var live, stale []string
	for _, s := range w.Sessions {
		name := strings.TrimSpace(string(s.Agent) + " " + s.Name)
		if s.Stale {
			stale = append(stale, name)
		} else {
			live = append(live, name)
		}
	}
	switch {
	case w.Alive:
		return cell{strings.Join(live, ", "), green}
	case len(stale) > 0:
		return cell{stale[0] + " (gone)", faint}
	default:
		return cell{}
	}
}

// changesCell sums up a workspace, as in "2 ahead, 1 dirty".
func changesCell(w coord.WorkspaceInfo) cell {
	if w.Missing {
		return cell{"missing", red}
	}
	counts := map[string]int{"ahead": w.Ahead, "behind": w.Behind, "dirty": len(w.Dirty), "locked": len(w.Locks)}
	return cell{tally(counts, []string{"ahead", "behind", "dirty", "locked"}), yellow}
}
