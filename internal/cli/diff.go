package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) diffCommand() *cobra.Command {
	var req coord.DiffRequest
	cmd := &cobra.Command{
		Use:   "diff [ID]",
		Short: "Show the code that an issue submitted",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Issue = firstArg(args)
			diff, err := project.Reviews().Diff(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, diff, func(p *page) { p.submittedDiff(diff, req.Stat) })
		}),
	}
	cmd.Flags().BoolVar(&req.Stat, "stat", false, "only list the files, with counts of lines")
	cmd.Flags().BoolVar(&req.SinceReview, "since-review", false, "only what changed since the last rejection")
	return cmd
}

func patchStyle(first byte, inHunk bool) style {
	switch {
	case !inHunk:
		return bold
	case first == '+':
		return green
	case first == '-':
		return red
	case first == '@':
		return cyan
	default:
		return plain
	}
}

// submittedDiff prints a summary line and then the patch. With stat it lists the files.
func (p *page) submittedDiff(diff coord.Diff, stat bool) {
	var added, deleted int
	rows := make([][]cell, len(diff.Files))
	for i, f := range diff.Files {
		name := f.Path
		if f.RenamedFrom != "" {
			name = f.RenamedFrom + " → " + name
		}
		rows[i] = []cell{{name, plain}, {fmt.Sprint("+", f.Additions), green}, {fmt.Sprint("-", f.Deletions), red}}
		added += f.Additions
		deleted += f.Deletions
	}
	files := text.Count(len(rows), "file")
	p.styledLine(bold, "%s at %s: %s, +%d -%d", diff.ID, text.ShortCommit(diff.Commit), files, added, deleted)
	if stat {
		p.table("  ", rows)
	}
	// A file's header has lines that start with + and - too, so only lines inside a hunk count as changes.
	inHunk := false
	for line := range strings.Lines(diff.Patch) {
		if strings.HasPrefix(line, "@") {
			inHunk = true
		} else if strings.HasPrefix(line, "diff ") {
			inHunk = false
		}
		p.styledLine(patchStyle(line[0], inHunk), "%s", strings.TrimSuffix(line, "\n"))
	}
}
