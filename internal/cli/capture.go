package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

func (a *app) classifyCommand() *cobra.Command {
	type answer struct {
		Type       journal.Type      `json:"type"`
		Confidence float64           `json:"confidence"`
		Artifacts  journal.Artifacts `json:"artifacts"`
	}
	return &cobra.Command{
		Use:   "classify [TEXT]",
		Short: "Show how auto-capture would classify a text, by default stdin",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var words string
			var err error
			if len(args) == 0 {
				words, err = a.pipedStdin(cmd.Context())
			} else {
				words, _, err = a.resolveText(cmd.Context(), args[0])
			}
			if err != nil {
				return err
			}
			if err := text.Check("the text", words); err != nil {
				return err
			}
			best := classify.Best(words)
			return emit(a, answer{best.Type, best.Confidence, journal.Extract(words)}, func(p *page) {
				if best.Type == classify.None {
					p.line("%s", best.Type)
				} else {
					p.line("%s (%.2f): %s", best.Type, best.Confidence, best.Text)
				}
			})
		},
	}
}

// pendingCommand lists the queue when it is given no subcommand.
func (a *app) pendingCommand() *cobra.Command {
	list := a.inProject(func(_ context.Context, project *coord.Project, _ []string) error {
		chunks, err := project.Capture().Pending()
		if err != nil {
			return err
		}
		return emit(a, chunks, func(p *page) {
			if len(chunks) == 0 {
				p.line("Nothing is pending.")
			}
			const shown = 20
			listed, rest := cutToLimit(chunks, shown)
			for _, c := range listed {
				p.line("%s %s, %s: %s", c.Issue, c.Kind, ago(c.QueuedAt), text.Clip(text.Line(c.Text), 80))
				if c.Error != "" {
					p.styledLine(red, "  after %s: %s", text.Count(c.Attempts, "attempt"), c.Error)
				}
			}
			p.restInJSON("", rest)
		})
	})
	cmd := group("pending", "See and retry what auto-capture has queued",
		&cobra.Command{Use: "list", Short: "List what is queued, and why it failed", RunE: list},
		a.pendingRetryCommand(), a.pendingDrainCommand())
	cmd.RunE = list
	return cmd
}

func (a *app) pendingRetryCommand() *cobra.Command {
	var backend model.Backend
	cmd := &cobra.Command{
		Use:   "retry",
		Short: "Retry everything that is queued",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			tally, err := project.Capture().Retry(ctx, backend)
			if err != nil {
				return err
			}
			err = emit(a, tally, func(p *page) {
				p.line("%d processed, %s added, %d failed", tally.Processed, entryCount(tally.Recorded), tally.Failed)
				if tally.Failed > 0 {
					p.styledLine(red, "%s", tally.Error)
				}
			})
			if err == nil && tally.Failed > 0 {
				return exitStatus(1)
			}
			return err
		}),
	}
	backendFlag(cmd, &backend, "use this back end, not the one that each was queued for")
	return cmd
}

// pendingDrainCommand is the capture worker, which a hook starts in the background.
func (a *app) pendingDrainCommand() *cobra.Command {
	backend := model.Heuristic
	cmd := &cobra.Command{
		Use:    "drain",
		Short:  "Process the queue, unless another worker is doing so",
		Hidden: true,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			a.project = nil // Nobody typed this command, so td stats analytics must not count it.
			if err := project.Capture().Drain(ctx, backend); err != nil {
				return err
			}
			return emit(a, struct{}{}, func(*page) {})
		}),
	}
	backendFlag(cmd, &backend, "the back end that is switched on")
	return cmd
}

func (a *app) pendingGCCommand() *cobra.Command {
	var days int
	cmd := &cobra.Command{
		Use:   "pending-gc",
		Short: "Drop what auto-capture queued long ago",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			dropped, err := project.Capture().Prune(ctx, days)
			if err != nil {
				return err
			}
			return emit(a, map[string]int{"dropped": dropped}, func(p *page) {
				p.line("DROPPED %s", text.Count(dropped, "chunk"))
			})
		}),
	}
	cmd.Flags().IntVar(&days, "days", 7, "drop what is older than this")
	return cmd
}

func entryCount(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}
