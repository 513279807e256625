package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/tui"
)

func (a *app) monitorCommand() *cobra.Command {
	cfg := tui.Config{Interval: 30 * time.Second, Input: a.Stdin, Output: a.Stdout}
	cmd := &cobra.Command{
		Use:     "monitor",
		Aliases: []string{"ui", "tui"},
		Short:   "Watch every agent, and review without leaving the screen",
		Long: "See who is doing what, what waits for you and what is about to collide; press ? there for the keys.\n" +
			"Without a terminal, or with --json, it prints one snapshot and exits.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cfg.Interval < time.Second {
				return usageError(cmd, "--interval must be 1s or more")
			}
			cfg.Project = a.options()
			interactive := isTerminal(a.Stdin) && isTerminal(a.Stdout) && a.getenv("TERM") != "dumb"
			if interactive && !a.wantsJSON() {
				cfg.Project.Trace = nil // The lines of --verbose would write over the screen.
				return tui.Run(cmd.Context(), cfg)
			}
			snapshot, err := tui.Take(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			return emit(a, snapshot, func(p *page) { p.put(plain, snapshot.String()) })
		},
	}
	cmd.Flags().StringVar(&cfg.Board, "board", "", "start on this saved `board`")
	cmd.Flags().Var(parsed(&cfg.Interval, "duration", text.ParseDuration), "interval",
		"how often to check that agents are alive and look at their worktrees (default 30s)")
	return cmd
}
