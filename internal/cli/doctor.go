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
		Use: "doctor", Short: "Check the store, git and the agents' set-up; exit 1 on a problem",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			req.Program, _ = os.Executable() // without it, PATH goes unchecked
			diagnosis, err := p.Doctor(ctx, req)
			if err != nil {
				return err
			}
			if err := emit(a, diagnosis, func(p *page) { p.diagnosis(diagnosis) }); err != nil || diagnosis.Healthy {
				return err
			}
			return exitStatus(1)
		}),
	}
	cmd.Flags().BoolVar(&req.Fix, "fix", false, "mend the log, the index and the log's link, and join diverged copies; originals are kept")
	return cmd
}

func (p *page) diagnosis(diagnosis coord.Diagnosis) {
	const indent = "                      "
	tones := map[coord.Health]tone{coord.HealthOK: green, coord.HealthFixed: green, coord.HealthNotice: yellow, coord.HealthProblem: red}
	for _, f := range diagnosis.Findings {
		p.put(tones[f.Health], string(f.Health))
		p.line("%*s%-13s%s", 9-len(f.Health), "", strings.ReplaceAll(f.Check, "_", " "), text.Line(f.Detail))
		for _, lost := range f.Lost {
			p.line("%snot saved from %s", indent, text.Line(lost))
		}
		if len(f.Restored) > 0 {
			p.line("%srestored from the index: %s", indent, strings.Join(f.Restored, ", "))
		}
		if f.Hint != "" {
			p.toned(bold, "%s→ %s", indent, text.Line(f.Hint))
		}
	}
}

func (a *app) rebuildCommand() *cobra.Command {
	type answer struct {
		Action       string `json:"action"`
		Transactions int64  `json:"transactions"`
	}
	return &cobra.Command{
		Use: "rebuild-state", Short: "Check every line of the log, and rebuild the index from it",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			n, err := p.RebuildIndex(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"rebuilt", n}, func(p *page) { p.line("REBUILT from %s", text.Count(int(n), "transaction")) })
		}),
	}
}
