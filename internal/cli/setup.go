package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// wiring is the flags that setup and install-hooks share.
type wiring struct {
	setup.Request
	autoCapture, dryRun, check bool
}

func (a *app) setupCommand() *cobra.Command {
	w := wiring{Request: setup.Request{Scope: setup.Project}}
	cmd := a.wiringCommand(&w, &cobra.Command{
		Use:   "setup [AGENT...]",
		Short: "Connect your agents: hooks, MCP server and instructions",
		Long: "Connect your agents: hooks, MCP server, instructions and, for Claude Code, the status line.\n" +
			"The agents are " + strings.Join(agent.Names(), ", ") + ". Name none to set up all that are found.",
		Args:      cobra.ArbitraryArgs,
		ValidArgs: agent.Names(),
	})
	cmd.Flags().BoolVar(&w.Permissions, "permissions", false,
		"also let the agents claim, edit, commit, submit and review unprompted")
	return cmd
}

func (a *app) installHooksCommand() *cobra.Command {
	w := wiring{Request: setup.Request{Hosts: []session.Kind{session.ClaudeCode}, Scope: setup.User, BriefingOnly: true}}
	return a.wiringCommand(&w, &cobra.Command{
		Use:   "install-hooks",
		Short: "Give Claude Code only the briefing at the start of a session",
	})
}

func (a *app) wiringCommand(w *wiring, cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.Var(parsed(&w.Scope, "scope", setup.ParseScope), "scope", "whose settings: project or user (default "+string(w.Scope)+")")
	flags.BoolVar(&w.autoCapture, "auto-capture", false, "suggest journal entries from prompts, replies and test runs")
	backendFlag(cmd, &w.Capture, "auto-capture's back end: heuristic, agent-sdk, api or hybrid (default hybrid)")
	flags.BoolVar(&w.dryRun, "dry-run", false, "print the changes as a diff, and write nothing")
	flags.BoolVar(&w.check, "check", false, "exit 1 if anything is missing or out of date")
	flags.BoolVar(&w.Uninstall, "uninstall", false, "take out what was added")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if w.Uninstall && (w.check || w.autoCapture) {
			return usageError(cmd, "--uninstall goes with neither --check nor --auto-capture")
		}
		at, err := coord.Locate(a.options())
		if err != nil {
			return err
		}
		place := setup.Place{Root: at.Root, Store: at.StoreDir, Getenv: a.getenv}
		if err := a.completeWiring(w, place, args); err != nil {
			return err
		}
		plan, err := place.Plan(w.Request)
		if err == nil && !w.dryRun && !w.check {
			err = plan.Apply()
		}
		if err != nil {
			return err
		}
		return a.emitPlan(w, plan)
	}
	return cmd
}

func (a *app) completeWiring(w *wiring, place setup.Place, agents []string) error {
	for _, name := range agents {
		h, err := agent.Parse(name)
		if err != nil {
			return err
		}
		if !slices.Contains(w.Hosts, h) {
			w.Hosts = append(w.Hosts, h)
		}
	}
	if len(w.Hosts) == 0 {
		w.Hosts = place.Found()
		if len(w.Hosts) == 0 && !w.Uninstall {
			return fault.New(fault.NotFound, "no coding agent was found").
				WithHint("name one: td setup %s", strings.Join(agent.Names(), "|"))
		}
	}
	if w.autoCapture {
		w.Capture = cmp.Or(w.Capture, model.Hybrid)
	} else if w.Capture != "" {
		a.warn("--backend has no effect without --auto-capture")
		w.Capture = ""
	}
	w.KeepCapture = w.check && !w.autoCapture
	return nil
}

func (a *app) emitPlan(w *wiring, plan *setup.Plan) error {
	agents, pending := text.Join(w.Hosts, ", "), len(plan.Changes) > 0
	if w.check {
		plan.Notes = []string{}
	}
	err := emit(a, struct {
		Agents  []session.Kind `json:"agents"`
		Scope   setup.Scope    `json:"scope"`
		Applied bool           `json:"applied"`
		*setup.Plan
	}{append([]session.Kind{}, w.Hosts...), w.Scope, !w.dryRun && !w.check, plan}, func(p *page) {
		switch {
		case !pending && w.Uninstall:
			p.line("Nothing to remove from the %s's settings.", w.Scope)
		case !pending:
			p.line("Already set up for the %s: %s", w.Scope, agents)
		case w.check:
			p.line("Not fully set up for the %s: %s\nMissing or out of date: %s", w.Scope, agents, plan.Paths())
			p.line("To mend it, run the same command without --check.")
		case w.dryRun:
			for _, change := range plan.Changes {
				p.put(plain, change.Diff)
			}
		default:
			p.changes(w, plan.Changes)
		}
		if len(plan.Notes) > 0 {
			p.line("")
		}
		for _, note := range plan.Notes {
			p.indented("- ", note)
		}
	})
	if err == nil && w.check && pending {
		return exitStatus(1)
	}
	return err
}

func (p *page) changes(w *wiring, changes []*setup.Change) {
	verb := "SET UP"
	switch {
	case w.Uninstall && w.Permissions:
		verb = "WITHDREW the permissions of"
	case w.Uninstall:
		verb = "UNINSTALLED"
	}
	p.line("%s %s", verb, text.Join(w.Hosts, ", "))
	for _, change := range changes {
		p.line("  %sd %s", change.Action, change.Path)
	}
}
