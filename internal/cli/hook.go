package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/session"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := a.hookCommandOf("hook AGENT", func(args []string) (session.Kind, error) {
		return agent.Parse(strings.Join(args, " "))
	})
	cmd.ValidArgs = agent.Names()
	cmd.Short = "Answer an agent's hook event, read from stdin"
	cmd.Long = cmd.Short + ". `td setup` has the agent call it.\n\n" +
		"AGENT is one of: " + strings.Join(agent.Names(), ", ") + ". It always exits 0."
	return cmd
}

func (a *app) ingestHookCommand() *cobra.Command {
	cmd := a.hookCommandOf("ingest-hook", func([]string) (session.Kind, error) { return session.ClaudeCode, nil })
	cmd.Short = "Task Journal's name for: hook claude-code"
	cmd.Hidden = true
	return cmd
}

// hookCommandOf makes a command that answers an agent's hook. It exits 0 even on wrong usage, because agents take
// status 2 to mean "block this action". It ignores unknown flags, which another version of td may have written
// into the agent's settings.
func (a *app) hookCommandOf(use string, hostOf func(args []string) (session.Kind, error)) *cobra.Command {
	var backend model.Backend
	cmd := &cobra.Command{
		Use:                use,
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			sender, err := hostOf(args)
			if err != nil {
				return a.failOpen(cmd, err)
			}
			a.inputLeft = hook.MaxPayload
			payload, err := a.pipedStdin(cmd.Context())
			if err != nil {
				return a.failOpen(cmd, err)
			}
			answered := hook.Run(cmd.Context(), sender, backend, payload, a.options(), a.Stdout, a.Stderr)
			if !answered && a.wantsJSON() {
				fmt.Fprintln(a.Stdout, "{}")
			}
			return nil
		},
	}
	backendFlag(cmd, &backend, "auto-capture this event with that back end, whatever was set up")
	cmd.SetFlagErrorFunc(a.failOpen)
	return cmd
}

// failOpen reports an error, and ends the command with status 0 all the same.
func (a *app) failOpen(_ *cobra.Command, err error) error {
	a.report(fault.From(err))
	return exitStatus(0)
}
