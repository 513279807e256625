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
		Use:   "diff [ID] [-- PATH...]",
		Short: "Show the code that an issue submitted",
		Args:  cobra.ArbitraryArgs,
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		idCount := cmd.ArgsLenAtDash()
		if idCount < 0 {
			idCount = min(1, len(args))
		}
		if idCount > 1 {
			return usageError(cmd, "name one issue, and put the paths after --")
		}
		req.Issue = firstArg(args[:idCount])
		diff, err := project.Reviews().DiffOfPaths(ctx, req, args[idCount:]...)
		if err != nil {
			return err
		}
		assessment, err := project.Reviews().Assess(ctx, string(diff.ID))
		if err != nil {
			return err
		}
		answer := assessedDiff{diff, assessment}
		return emit(a, answer, func(p *page) { p.submittedDiff(answer, req.Stat) })
	})
	cmd.Flags().BoolVar(&req.Stat, "stat", false, "only list the files, with counts of lines")
	cmd.Flags().BoolVar(&req.SinceReview, "since-review", false, "only what changed since the last rejection")
	return cmd
}

// assessedDiff is the answer of td diff.
type assessedDiff struct {
	coord.Diff
	coord.Assessment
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

// submittedDiff prints a summary line, any warnings, the earlier rounds and the patch. With stat it lists the files.
func (p *page) submittedDiff(diff assessedDiff, stat bool) {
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
	p.warnings("", diff.Assessment)
	for _, round := range diff.Rejections {
		p.styledLine(yellow, "Round %d was sent back:", round.Number)
		p.indented("  ", round.String())
	}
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
