package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// setupFlags are the flags that setup and install-hooks share.
type setupFlags struct {
	setup.Choices
	dryRun bool
}

func (a *app) setupCommand() *cobra.Command {
	f := setupFlags{Choices: setup.FullChoices()}
	cmd := &cobra.Command{
		Use:   "setup [AGENT...]",
		Short: "Connect your agents: hooks, MCP server and instructions",
		Long: "Connect your agents: hooks, MCP server, instructions and, for Claude Code, the status line.\n" +
			"The agents are " + strings.Join(agent.Names(), ", ") + ". Name none to set up all that are found.",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: agent.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Agents = args
			return a.runSetup(cmd, f)
		},
	}
	f.declare(cmd)
	cmd.Flags().BoolVar(&f.Permissions, "permissions", false,
		"also let the agents claim, edit, commit, submit and review unprompted")
	return cmd
}

func (a *app) installHooksCommand() *cobra.Command {
	f := setupFlags{Choices: setup.BriefingChoices()}
	cmd := &cobra.Command{
		Use:   "install-hooks",
		Short: "Give Claude Code only the briefing at the start of a session",
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.runSetup(cmd, f) },
	}
	f.declare(cmd)
	return cmd
}

func (f *setupFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var(parsed(&f.Scope, "scope", setup.ParseScope), "scope",
		"whose settings: project or user (default "+string(f.Scope)+")")
	flags.BoolVar(&f.AutoCapture, "auto-capture", false, "suggest journal entries from prompts, replies and test runs")
	backendFlag(cmd, &f.Backend, "auto-capture's back end: heuristic, agent-sdk, api or hybrid (default hybrid)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the changes as a diff, and write nothing")
	flags.BoolVar(&f.Check, "check", false, "exit 1 if anything is missing or out of date")
	flags.BoolVar(&f.Uninstall, "uninstall", false, "take out what was added")
}

// runSetup plans the changes to the agents' settings and, unless it was asked only to look, makes them.
func (a *app) runSetup(cmd *cobra.Command, f setupFlags) error {
	if f.Uninstall && (f.Check || f.AutoCapture) {
		return usageError(cmd, "--uninstall goes with neither --check nor --auto-capture")
	}
	location, err := coord.Locate(a.options())
	if err != nil {
		return err
	}
	place := setup.Place{Root: location.Root, Store: location.StoreDir, Getenv: a.getenv}
	req, err := f.Request(place.Found)
	if err != nil {
		return err
	}
	if f.Backend != "" && !f.AutoCapture {
		a.warn("--backend has no effect without --auto-capture")
	}
	plan, err := place.Plan(req)
	if err != nil {
		return err
	}
	apply := !f.dryRun && !f.Check
	if apply {
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	if f.Check {
		plan.Notes = []string{} // The notes are advice for someone who has just set up.
	}
	answer := setupAnswer{Agents: lists.NonNil(req.Hosts), Scope: req.Scope, Applied: apply, Plan: plan}
	err = emit(a, answer, func(p *page) { p.setupPlan(f, answer) })
	if err == nil && f.Check && len(plan.Changes) > 0 {
		return exitStatus(1)
	}
	return err
}

type setupAnswer struct {
	Agents  []session.Kind `json:"agents"`
	Scope   setup.Scope    `json:"scope"`
	Applied bool           `json:"applied"`
	*setup.Plan
}

// setupPlan prints what set-up changed, or would change, and then its notes.
func (p *page) setupPlan(f setupFlags, answer setupAnswer) {
	agents := text.Join(answer.Agents, ", ")
	switch {
	case len(answer.Changes) == 0 && f.Uninstall:
		p.line("Nothing to remove from the %s's settings.", answer.Scope)
	case len(answer.Changes) == 0:
		p.line("Already set up for the %s: %s", answer.Scope, agents)
	case f.Check:
		p.line("Not fully set up for the %s: %s", answer.Scope, agents)
		p.line("Missing or out of date: %s", answer.Paths())
		p.line("To mend it, run the same command without --check.")
	case f.dryRun:
		for _, change := range answer.Changes {
			p.put(plain, change.Diff)
		}
	default:
		p.line("%s %s", f.verb(), agents)
		for _, change := range answer.Changes {
			p.line("  %sd %s", change.Action, change.Path)
		}
	}
	if len(answer.Notes) > 0 {
		p.line("")
	}
	for _, note := range answer.Notes {
		p.indented("- ", note)
	}
}

// verb says what was done to the agents.
func (f *setupFlags) verb() string {
	switch {
	case f.Uninstall && f.Permissions:
		return "WITHDREW the permissions of"
	case f.Uninstall:
		return "UNINSTALLED"
	default:
		return "SET UP"
	}
}
