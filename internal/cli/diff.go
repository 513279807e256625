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
		Use: "diff [ID]", Short: "Show the code that an issue submitted", Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			req.Issue = strings.Join(args, "")
			diff, err := p.Reviews().Diff(ctx, req)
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

func (p *page) submittedDiff(diff coord.Diff, stat bool) {
	var added, deleted int
	rows := make([][]cell, len(diff.Files))
	for i, f := range diff.Files {
		name := f.Path
		if f.RenamedFrom != "" {
			name = f.RenamedFrom + " → " + name
		}
		rows[i] = []cell{{name, plain}, {fmt.Sprint("+", f.Additions), green}, {fmt.Sprint("-", f.Deletions), red}}
		added, deleted = added+f.Additions, deleted+f.Deletions
	}
	p.toned(bold, "%s at %s: %s, +%d -%d", diff.ID, text.ShortCommit(diff.Commit), text.Count(len(rows), "file"), added, deleted)
	if stat {
		p.table("  ", rows)
	}
	inHunk := false
	for line := range strings.Lines(diff.Patch) {
		inHunk = line[0] == '@' || inHunk && !strings.HasPrefix(line, "diff ")
		p.toned(patchTone(line[0], inHunk), "%s", strings.TrimSuffix(line, "\n"))
	}
}

func patchTone(first byte, inHunk bool) tone {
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

func (a *app) emitReviewClaim(r coord.Result, err error) error {
	if err != nil {
		return err
	}
	return emit(a, r, func(p *page) {
		p.line("REVIEWING %s %s", r.ID, text.Line(r.Issue.Title))
		p.toned(faint, "read it with: td context %s; td diff %s", r.ID, r.ID)
	})
}
