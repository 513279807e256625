package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) configCommand() *cobra.Command {
	changed := func(s coord.Setting, err error) error {
		if err != nil {
			return err
		}
		return emit(a, s, func(p *page) { p.line("SET %s = %s", s.Key, s.Value) })
	}
	return group("config", "Read and change the project's settings",
		&cobra.Command{
			Use:     "list",
			Aliases: []string{"ls"},
			Short:   "List every setting",
			RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
				settings, err := project.Config().List(ctx)
				if err != nil {
					return err
				}
				return emit(a, settings, func(p *page) { p.settings(settings) })
			}),
		},
		&cobra.Command{
			Use:   "accept KEY",
			Short: "Let a command that was set in another clone run in this one",
			Args:  cobra.ExactArgs(1),
			RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
				s, err := project.Config().Accept(ctx, args[0])
				if err != nil {
					return err
				}
				return emit(a, s, func(p *page) { p.line("ACCEPTED %s = %s", s.Key, s.Value) })
			}),
		},
		&cobra.Command{
			Use:   "get KEY",
			Short: "Print a setting",
			Args:  cobra.ExactArgs(1),
			RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
				s, err := project.Config().Get(ctx, args[0])
				if err != nil {
					return err
				}
				return emit(a, s, func(p *page) { p.line("%s", s.Value) })
			}),
		},
		&cobra.Command{
			Use:   "set KEY VALUE",
			Short: "Change a setting",
			Args:  cobra.ExactArgs(2),
			RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
				return changed(project.Config().Set(ctx, args[0], args[1]))
			}),
		},
		&cobra.Command{
			Use:   "unset KEY",
			Short: "Return a setting to its default",
			Args:  cobra.ExactArgs(1),
			RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
				return changed(project.Config().Unset(ctx, args[0]))
			}),
		},
	)
}

// settings prints each setting with its help below it. Side by side, a long value would push every help off the screen.
func (p *page) settings(settings []coord.Setting) {
	const indent, usualWidth = "    ", 100
	room := cmp.Or(p.width, usualWidth) - len(indent)
	for _, s := range settings {
		p.put(blue, s.Key)
		setting := strings.TrimSpace(s.Key + " = " + text.Line(s.Value))
		wrapped := strings.ReplaceAll(ansi.Wordwrap(setting, room, ""), "\n", "\n"+indent)
		p.line("%s", strings.TrimPrefix(wrapped, s.Key))
		for line := range strings.SplitSeq(ansi.Wordwrap(s.Help, room, ""), "\n") {
			p.styledLine(faint, "%s%s", indent, line)
		}
	}
}
