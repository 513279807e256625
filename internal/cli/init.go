package cli

import (
	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
)

const agentInstructions = "At the start of each conversation, run `td usage --new-session` and follow it.\n" +
	"Before you stop, record your work with `td handoff`; when it is committed, submit it with `td review`."

func (a *app) initCommand() *cobra.Command {
	type answer struct {
		Action       string `json:"action"`
		Path         string `json:"path"`
		Created      bool   `json:"created"`
		Instructions string `json:"instructions"`

		Importable []coord.Importable `json:"importable"`
	}
	return &cobra.Command{
		Use:   "init",
		Short: "Make the store that all of this repository's worktrees share",
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, created, err := coord.Init(cmd.Context(), a.options())
			if err != nil {
				return err
			}
			importable := project.Archives().Find()
			return emit(a, answer{"initialized", project.StoreDir(), created, agentInstructions, importable}, func(p *page) {
				if created {
					p.line("INITIALIZED %s", project.StoreDir())
				} else {
					p.line("INITIALIZED %s (already there)", project.StoreDir())
				}
				p.heading("Wire your agents in with `td setup`, or put these two lines in AGENTS.md or CLAUDE.md:")
				p.indented("  ", agentInstructions)
				p.importable(importable)
			})
		},
	}
}
