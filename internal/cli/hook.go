package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

func (a *app) hookCommand() *cobra.Command {
	cmd := a.hookCommandOf("hook AGENT", func(args []string) (session.Kind, error) { return agent.Parse(strings.Join(args, " ")) })
	cmd.Short, cmd.ValidArgs = "Answer an agent's hook event, read from stdin", agent.Names()
	cmd.Long = cmd.Short + ". `td setup` has the agent call it.\n\n" +
		"AGENT is one of: " + strings.Join(agent.Names(), ", ") + ". It always exits 0."
	return cmd
}

func (a *app) ingestHookCommand() *cobra.Command {
	cmd := a.hookCommandOf("ingest-hook", func([]string) (session.Kind, error) { return session.ClaudeCode, nil })
	cmd.Short, cmd.Hidden = "Task Journal's name for: hook claude-code", true
	return cmd
}

// hookCommandOf exits 0 even on wrong usage, since status 2 would block the agent.
// Flags that it does not know may come from settings that another version wrote.
func (a *app) hookCommandOf(use string, hostOf func(args []string) (session.Kind, error)) *cobra.Command {
	var backend model.Backend
	cmd := &cobra.Command{
		Use: use, Args: cobra.ArbitraryArgs, FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			sender, err := hostOf(args)
			if err != nil {
				return a.failOpen(cmd, err)
			}
			a.inputLeft = hook.MaxPayload
			payload, err := a.offeredStdin(cmd.Context())
			if err != nil {
				return a.failOpen(cmd, err)
			}
			if !hook.Run(cmd.Context(), sender, backend, payload, a.options(), a.Stdout, a.Stderr) && a.wantsJSON() {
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

func (a *app) statuslineCommand() *cobra.Command {
	return &cobra.Command{
		Use: "statusline", Short: "Print one line for an agent's status bar",
		RunE: func(cmd *cobra.Command, _ []string) error {
			glance, err := a.glance(cmd.Context())
			switch {
			case err == nil:
				return emit(a, glance, func(p *page) { p.line("%s", glance) })
			case a.wantsJSON():
				return err
			case !fault.Is(err, fault.NotInitialized):
				// The bar shows only the stdout of a command that succeeded.
				fmt.Fprintf(a.Stdout, "[td: %s]\n", text.Clip(text.Line(err.Error()), 100))
			}
			return nil
		},
	}
}

// glance takes the conversation and the directory from Claude Code's payload, if there is one.
func (a *app) glance(ctx context.Context) (coord.Glance, error) {
	opts := a.options()
	opts.Notify = nil // nobody would see a notice, and it is told only once
	payload, _ := a.offeredStdin(ctx)
	if event, err := hook.Parse(session.ClaudeCode, payload); err == nil {
		if opts = event.Options(opts); event.Conversation == "" {
			opts.Agent = session.Actor{}
		}
	}
	p, err := coord.Open(opts)
	if err != nil {
		return coord.Glance{}, err
	}
	return p.Hooks().Glance(ctx)
}
