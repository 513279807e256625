package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/workspace"
)

func (a *app) conflictsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "conflicts",
		Short: "Forecast merge conflicts between worktrees, uncommitted work included",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			collisions, err := project.Workspaces().Conflicts(ctx)
			if err != nil {
				return err
			}
			return emit(a, collisions, func(p *page) { p.collisions(collisions) })
		}),
	}
}

// collisions prints the real conflicts, and then the files that two worktrees change but that merge cleanly.
func (p *page) collisions(collisions []workspace.Collision) {
	const shown = 50
	var conflicts, overlaps [][]cell
	for _, c := range collisions {
		pair := cell{c.A + " ↔ " + c.B, plain}
		if c.Kind == workspace.Conflict {
			conflicts = append(conflicts, []cell{{string(c.Kind), red}, pair, {c.Path, bold}})
		} else {
			overlaps = append(overlaps, []cell{
				{string(c.Kind), yellow}, pair, {c.Path, plain}, {"merges cleanly", faint},
			})
		}
	}
	rows := slices.Concat(conflicts, overlaps)
	listed, rest := cutToLimit(rows, shown)
	p.table("", listed)
	if len(rows) == 0 {
		p.line("No conflicts, and no file that two worktrees change")
	}
	p.restInJSON("", rest)
}
