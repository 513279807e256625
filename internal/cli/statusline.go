package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

func (a *app) statuslineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "statusline",
		Short: "Print one line for an agent's status bar",
		RunE: func(cmd *cobra.Command, _ []string) error {
			status, err := a.statusLine(cmd.Context())
			switch {
			case err == nil:
				return emit(a, status, func(p *page) { p.line("%s", status) })
			case a.wantsJSON():
				return err
			case !fault.Is(err, fault.NotInitialized):
				// The status bar shows only the stdout of a command that exits 0, so the error goes there.
				fmt.Fprintf(a.Stdout, "[td: %s]\n", text.Clip(text.Line(err.Error()), 100))
			}
			return nil
		},
	}
}

// statusLine gathers what the status line shows. Claude Code pipes in a payload that names the conversation and the
// directory; without one, they are found as for any other command.
func (a *app) statusLine(ctx context.Context) (coord.Glance, error) {
	opts := a.options()
	opts.Notify = nil // A notice is given only once, and nobody would see it here.
	payload, _ := a.pipedStdin(ctx)
	if event, err := hook.Parse(session.ClaudeCode, payload); err == nil {
		opts = event.Options(opts)
		if event.Conversation == "" {
			opts.Agent = session.Actor{}
		}
	}
	project, err := coord.Open(opts)
	if err != nil {
		return coord.Glance{}, err
	}
	return project.Hooks().Glance(ctx)
}
