package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/mcp"
)

func (a *app) mcpCommand() *cobra.Command {
	var projectDir string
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
			return mcp.Serve(cmd.Context(), opts, a.Stdin, a.Stdout)
		},
	}
	cmd.Flags().StringVar(&projectDir, "project-dir", "", "")
	hide(cmd.Flags(), "project-dir")
	return cmd
}
