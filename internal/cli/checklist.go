package cli

import (
	"context"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo/checklist"
)

func (a *app) todoCommand() *cobra.Command {
	var agent string
	cmd := group("todo", "Keep a checklist of steps for this session",
		a.todoAddCommand(&agent), a.todoCompleteCommand(&agent), a.todoListCommand(&agent),
		a.todoNextCommand(&agent), a.todoClearCommand(&agent))
	cmd.PersistentFlags().StringVar(&agent, "agent", "", "the `name` of a sub-agent, which has its own list")
	return cmd
}

func (a *app) todoAddCommand(agent *string) *cobra.Command {
	return &cobra.Command{
		Use:   "add TEXT",
		Short: "Add a step",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			var added struct {
				ID int `json:"id"`
			}
			content := strings.Join(args, " ")
			if err := a.resolveTexts(ctx, &content); err != nil {
				return err
			}
			err := project.Checklists().Change(ctx, func(lists *checklist.Lists) (err error) {
				added.ID, err = lists.Add(*agent, content)
				return err
			})
			if err != nil {
				return err
			}
			return emit(a, added, func(p *page) { p.line("ADDED %d", added.ID) })
		}),
	}
}

func (a *app) todoCompleteCommand(agent *string) *cobra.Command {
	return &cobra.Command{
		Use:     "complete NUMBER",
		Aliases: []string{"done"},
		Short:   "Tick a step off, and show the next",
		Args:    cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			id, err := strconv.Atoi(args[0])
			if err != nil {
				return fault.New(fault.Usage, "%q is not the number of a step", args[0]).
					WithHint("see them with: td todo list")
			}
			var next *checklist.Item
			err = project.Checklists().Change(ctx, func(lists *checklist.Lists) (err error) {
				next, err = lists.Complete(*agent, id)
				return err
			})
			if err != nil {
				return err
			}
			return emit(a, nextStep{next}, func(p *page) {
				p.line("COMPLETED %d", id)
				p.nextStep(next)
			})
		}),
	}
}

func (a *app) todoListCommand(agent *string) *cobra.Command {
	type answer struct {
		Items []checklist.Item `json:"items"`
	}
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls", "get"},
		Short:   "List the steps",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			lists, err := project.Checklists().Read(ctx)
			if err != nil {
				return err
			}
			items := lists.Items(*agent)
			return emit(a, answer{items}, func(p *page) {
				for _, item := range items {
					p.step(item)
				}
				if len(items) == 0 {
					p.line("The checklist is empty")
				}
			})
		}),
	}
}

func (a *app) todoNextCommand(agent *string) *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Show the first pending step",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			lists, err := project.Checklists().Read(ctx)
			if err != nil {
				return err
			}
			next := lists.Next(*agent)
			return emit(a, nextStep{next}, func(p *page) { p.nextStep(next) })
		}),
	}
}

func (a *app) todoClearCommand(agent *string) *cobra.Command {
	type answer struct {
		Cleared bool `json:"cleared"`
	}
	return &cobra.Command{
		Use:   "clear",
		Short: "Empty the checklist; numbers start again",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			err := project.Checklists().Change(ctx, func(lists *checklist.Lists) error {
				lists.Reset(*agent)
				return nil
			})
			if err != nil {
				return err
			}
			return emit(a, answer{true}, func(p *page) { p.line("CLEARED") })
		}),
	}
}

type nextStep struct {
	Next *checklist.Item `json:"next"`
}

func (p *page) nextStep(next *checklist.Item) {
	if next == nil {
		p.line("No step is pending")
	} else {
		p.step(*next)
	}
}

func (p *page) step(item checklist.Item) {
	box := "[ ] "
	if item.Status == checklist.Completed {
		box = "[x] "
	}
	p.indented(box+strconv.Itoa(item.ID)+". ", item.Content)
}
