package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/mcp"
	"github.com/tandem/tandem/session"
)

func (a *app) mcpCommand() *cobra.Command {
	var projectDir string
	var client session.Kind
	cmd := &cobra.Command{
		Use: "mcp", Short: "Serve the Model Context Protocol on stdin and stdout",
		Long: "Serve the Model Context Protocol on stdin and stdout, as the same session as the agent's td commands.\n" +
			"The agent starts it; td setup tells the agent to.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(a.Stdin) {
				a.warn("waiting for an MCP client on stdin; press Ctrl-D to stop")
			}
			// Stdout is the protocol's alone, even if the server fails.
			a.json, a.format = false, ""
			opts := a.options()
			opts.Dir = cmp.Or(projectDir, opts.Dir)
			if opts.Dir == agent.CursorFolder {
				// Cursor leaves the word as it is when it has no folder to put there.
				opts.Dir = ""
			}
			opts.Agent.Kind = session.Kind(client)
			return mcp.Serve(cmd.Context(), opts, a.Stdin, a.Stdout)
		},
	}
	cmd.Flags().Var(parsed(&client, "agent", agent.Parse), "host",
		"the agent that starts this server: "+strings.Join(agent.Names(), ", "))
	cmd.Flags().StringVar(&projectDir, "project-dir", "", "")
	hide(cmd.Flags(), "project-dir")
	return cmd
}
