package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) depCommand() *cobra.Command {
	var blocking bool
	cmd := &cobra.Command{
		Use:   "dep ID [ID...]",
		Short: "Make an issue wait for others, or show what it waits for",
		Args:  cobra.MinimumNArgs(1),
		Example: "  td dep add A B     A waits for B (also: td dep A B)\n" +
			"  td dep rm A B\n" +
			"  td dep A           what A waits for",
	}
	run := a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		switch {
		case len(args) > 1:
			return a.emitDependencyChange(project.Dependencies().Add(ctx, args[0], args[1:]...))
		case blocking:
			return a.emitDependents(project.Dependencies().WaitingFor(ctx, args[0], true))
		default:
			return a.emitPrerequisites(project.Dependencies().Of(ctx, args[0]))
		}
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !looksLikeID(args[0]) {
			return unknownCommand(cmd, args[0])
		}
		return run(cmd, args)
	}
	cmd.Flags().BoolVar(&blocking, "blocking", false, "show what waits for it instead")
	add := a.depChangeCommand("add ID ID...", "Make the first issue wait for the others", coord.Dependencies.Add)
	remove := a.depChangeCommand("rm ID ID...", "Stop the first issue waiting for the others", coord.Dependencies.Remove)
	remove.Aliases = []string{"remove"}
	cmd.AddCommand(add, remove)
	return cmd
}

// looksLikeID tells `td dep td-a1b2c3` from a misspelt subcommand such as `td dep list`. An id from any tool
// has a digit, a dash or a #, or else is all hex.
func looksLikeID(word string) bool {
	_, isHex := todo.ParseID(word)
	return isHex || strings.ContainsAny(word, "-#0123456789")
}

// dependencyChange is coord.Dependencies.Add or coord.Dependencies.Remove.
type dependencyChange func(coord.Dependencies, context.Context, string, ...string) (coord.DependencyResult, error)

func (a *app) depChangeCommand(use, short string, change dependencyChange) *cobra.Command {
	var others []string
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			others = append(others, args[1:]...)
			if len(others) == 0 {
				return fault.New(fault.Usage, "name the issue that waits, and then what it waits for").
					WithHint("td dep %s", use)
			}
			return a.emitDependencyChange(change(project.Dependencies(), ctx, args[0], others...))
		}),
	}
	cmd.Flags().Var(parsedList(&others, "ids", verbatim[string]), "depends-on", "")
	hideFlags(cmd.Flags(), "depends-on")
	return cmd
}

func (a *app) emitDependencyChange(r coord.DependencyResult, err error) error {
	if err != nil {
		return err
	}
	return emit(a, r, func(p *page) {
		others := text.Join(r.DependsOn, ", ")
		line := fmt.Sprintf("ADDED: %s depends on %s", r.ID, others)
		if r.Action == coord.DependencyRemoved {
			line = fmt.Sprintf("REMOVED: %s no longer depends on %s", r.ID, others)
		}
		if r.Repeated {
			line += " (already so)"
		}
		p.line("%s", line)
	})
}

func (a *app) dependsOnCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "depends-on ID",
		Aliases: []string{"deps", "dependencies"},
		Short:   "Show what an issue waits for",
		Args:    cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitPrerequisites(project.Dependencies().Of(ctx, args[0]))
		}),
	}
}

func (a *app) emitPrerequisites(found coord.Prerequisites, err error) error {
	if err != nil {
		return err
	}
	return emit(a, found, func(p *page) {
		p.issues("", []todo.Issue{found.Issue})
		if len(found.Issues) == 0 {
			p.line("It depends on nothing")
			return
		}
		rows := make([][]cell, len(found.Issues))
		for n := range found.Issues {
			issue := &found.Issues[n]
			state := cell{"met", green}
			if issue.Landing == todo.AwaitsLanding {
				state = cell{"not landed", red}
			} else if slices.Contains(found.Unmet, issue.ID) {
				state = cell{"unmet", red}
			}
			rows[n] = append(issueRow(issue), state)
		}
		p.heading("Depends on %s, %d unmet", text.Count(len(rows), "issue"), len(found.Unmet))
		p.table("  ", rows)
	})
}

func (a *app) blockedByCommand() *cobra.Command {
	var direct bool
	cmd := &cobra.Command{
		Use:   "blocked-by ID",
		Short: "Show what waits for an issue",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitDependents(project.Dependencies().WaitingFor(ctx, args[0], direct))
		}),
	}
	cmd.Flags().BoolVar(&direct, "direct", false, "leave out what waits only through other issues")
	return cmd
}

func (a *app) emitDependents(found coord.Dependents, err error) error {
	if err != nil {
		return err
	}
	return emit(a, found, func(p *page) {
		p.issues("", []todo.Issue{found.Issue})
		if len(found.Issues) == 0 {
			p.line("Nothing waits for it")
			return
		}
		p.heading("Waiting for it: %s, %d directly", text.Count(len(found.All), "issue"), found.DirectCount)
		listed, rest := cutToLimit(found.Issues, defaultLimit)
		p.waiting("  ", listed)
		p.restInJSON("  ", rest)
	})
}
