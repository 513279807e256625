package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) doctorCommand() *cobra.Command {
	var req coord.Checkup
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the store, git and the agents' set-up; exit 1 on a problem",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			req.Program, _ = os.Executable() // If this fails, the doctor skips its check of PATH.
			diagnosis, err := project.Doctor(ctx, req)
			if err != nil {
				return err
			}
			err = emit(a, diagnosis, func(p *page) { p.diagnosis(diagnosis) })
			if err == nil && !diagnosis.Healthy {
				return exitStatus(1)
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&req.Fix, "fix", false,
		"mend the log, the index and the log's link, and join diverged copies; originals are kept")
	return cmd
}

func (p *page) diagnosis(diagnosis coord.Diagnosis) {
	const healthWidth, checkWidth = 9, 13
	indent := strings.Repeat(" ", healthWidth+checkWidth)
	styles := map[coord.Health]style{
		coord.HealthOK: green, coord.HealthFixed: green, coord.HealthNotice: yellow, coord.HealthProblem: red,
	}
	for _, f := range diagnosis.Findings {
		p.put(styles[f.Health], string(f.Health))
		p.line("%*s%-*s%s", healthWidth-len(f.Health), "", checkWidth, spaced(f.Check), text.Line(f.Detail))
		for _, lost := range f.Lost {
			p.line("%snot saved from %s", indent, text.Line(lost))
		}
		if len(f.Restored) > 0 {
			p.line("%srestored from the index: %s", indent, strings.Join(f.Restored, ", "))
		}
		if f.Hint != "" {
			p.styledLine(bold, "%s→ %s", indent, text.Line(f.Hint))
		}
	}
}

func (a *app) rebuildCommand() *cobra.Command {
	type answer struct {
		Action       string `json:"action"`
		Transactions int64  `json:"transactions"`
	}
	return &cobra.Command{
		Use:   "rebuild-state",
		Short: "Check every line of the log, and rebuild the index from it",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			n, err := project.RebuildIndex(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"rebuilt", n}, func(p *page) {
				p.line("REBUILT from %s", text.Count(int(n), "transaction"))
			})
		}),
	}
}
