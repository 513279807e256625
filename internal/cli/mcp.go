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
		Use:   "mcp",
		Short: "Serve the Model Context Protocol on stdin and stdout",
		Long: "Serve the Model Context Protocol on stdin and stdout, as the same session as the agent's td commands.\n" +
			"The agent starts it; td setup tells the agent to.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if isTerminal(a.Stdin) {
				a.warn("waiting for an MCP client on stdin; press Ctrl-D to stop")
			}
			// Only protocol messages may reach stdout, so an error must not be printed there as JSON.
			a.json, a.format = false, ""
			opts := a.options()
			opts.Dir = cmp.Or(projectDir, opts.Dir)
			if opts.Dir == agent.CursorFolder {
				// With no folder open, Cursor passes the variable from its settings without replacing it.
				opts.Dir = ""
			}
			opts.Agent.Kind = client
			return mcp.Serve(cmd.Context(), opts, a.Stdin, a.Stdout)
		},
	}
	cmd.Flags().Var(parsed(&client, "agent", agent.Parse), "host",
		"the agent that starts this server: "+strings.Join(agent.Names(), ", "))
	cmd.Flags().StringVar(&projectDir, "project-dir", "", "")
	hideFlags(cmd.Flags(), "project-dir")
	return cmd
}
