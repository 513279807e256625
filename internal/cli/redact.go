package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
)

type redactAnswer struct {
	Action string `json:"action"`
	Event  string `json:"event_id"`
	DryRun bool   `json:"dry_run,omitempty"`
	coord.RedactionReport
}

func (a *app) redactCommand() *cobra.Command {
	var req coord.Redaction
	cmd := &cobra.Command{
		Use:   "redact EVENT",
		Short: "Remove an entry's words, such as a pasted secret, from every file that Tandem keeps",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Event = args[0]
			if err := a.resolveTexts(ctx, &req.Secret); err != nil {
				return err
			}
			report, err := project.Journal().RedactWithReport(ctx, req)
			if err != nil {
				return err
			}
			answer := redactAnswer{Action: "redacted", Event: req.Event, DryRun: req.DryRun, RedactionReport: report}
			if req.DryRun {
				answer.Action = "would_redact"
			}
			return emit(a, answer, func(p *page) { p.redaction(answer) })
		}),
	}
	cmd.Flags().StringVarP(&req.Reason, "reason", "m", "", "why, for the record")
	cmd.Flags().StringVar(&req.Secret, "secret", "", "also remove this `text` (or @FILE, or -) wherever it stands")
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "list what would change, and change nothing")
	ignoreFlags(cmd, "force", "yes")
	return cmd
}

func (p *page) redaction(answer redactAnswer) {
	heading, changed, left := "REDACTED", "changed", "left"
	if answer.DryRun {
		heading, changed, left = "WOULD REDACT", "would change", "would leave"
	}
	p.line("%s %s", heading, answer.Event)
	for _, place := range answer.Changed {
		p.line("  %s %s", changed, place)
	}
	for _, place := range answer.Left {
		p.line("  %s the same words in %s", left, place)
	}
	if len(answer.Left) > 0 {
		p.line("If those are secret too, name them: td redact %s --secret TEXT", answer.Event)
	}
}
