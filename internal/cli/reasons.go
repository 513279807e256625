package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

func (a *app) whyCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "why PATH",
		Short: "List the decisions, rejections and constraints that concern a file",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			reasons, err := project.Journal().Why(ctx, args[0], limit)
			if err != nil {
				return err
			}
			return a.emitReasons(reasons, "No decision, rejection or constraint concerns that path")
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "the most to show, or 0 for all")
	return cmd
}

func (a *app) rejectedCommand() *cobra.Command {
	var topic coord.Topic
	var days int
	var everywhere bool
	cmd := &cobra.Command{
		Use:   "rejected TOPIC",
		Short: "Find approaches already turned down, in any issue",
		Args:  cobra.MinimumNArgs(1),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		topic.Text = strings.Join(args, " ")
		age, err := daysOf("since", days)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("since") {
			topic.Since = time.Now().Add(-age)
		}
		scope, err := a.openSearchable(everywhere)
		if err != nil {
			return err
		}
		reasons, err := scope.Rejected(cmd.Context(), topic)
		if err != nil {
			return err
		}
		return a.emitReasons(reasons, "No such approach was turned down")
	}
	cmd.Flags().IntVarP(&topic.Limit, "limit", "n", 20, "the most to show, or 0 for all")
	cmd.Flags().IntVar(&days, "since", 0, "only those of the last so many `days`")
	allProjectsFlag(cmd, &everywhere)
	return cmd
}

// emitReasons prints entries under the headings of their issues, or the message none if there are none.
func (a *app) emitReasons(found coord.Reasons, none string) error {
	if found.More && a.wantsJSON() {
		a.warn(andMoreUncounted)
	}
	reasons := found.Best
	return emit(a, reasons, func(p *page) {
		for i, r := range reasons {
			startsIssue := i == 0 || r.Issue != reasons[i-1].Issue || r.Project != reasons[i-1].Project
			if startsIssue {
				heading := fmt.Sprintf("%s %s [%s] %s", r.Issue, text.Line(r.Title), r.Status, r.Project)
				p.heading("%s", strings.TrimSpace(heading))
			}
			p.reason(r)
		}
		if len(reasons) == 0 {
			p.line("%s", none)
		} else if found.More {
			p.styledLine(faint, andMoreUncounted)
		}
	})
}

func (p *page) reason(r journal.Reason) {
	notes := []string{string(r.ID), ago(r.At)}
	if r.Suggested {
		notes = append(notes, "suggested")
	}
	if r.Indirect {
		notes = append(notes, "about the issue as a whole")
	}
	p.indented("  "+string(r.Type)+": ", text.Clip(r.Text, 1000)+" ("+strings.Join(notes, ", ")+")")
}
