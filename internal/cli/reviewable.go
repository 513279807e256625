package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) reviewableCommand() *cobra.Command {
	type answer struct {
		Awaiting []coord.AssessedIssue `json:"awaiting"`
		// ReadyToClose is for scripts written for marcus/td. It is always empty, since here an approval closes the issue.
		ReadyToClose []todo.Issue `json:"ready_to_close"`
	}
	var claim bool
	cmd := &cobra.Command{
		Use:   "reviewable",
		Short: "List the submitted issues that you may approve",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			if claim {
				return a.emitReviewClaim(project.Reviews().ClaimReview(ctx))
			}
			queue, err := project.Reviews().Queue(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{queue, []todo.Issue{}}, func(p *page) { p.reviewQueue(queue) })
		}),
	}
	cmd.Flags().BoolVar(&claim, "claim", false, "take the most urgent one that no other reviewer has")
	ignoreFlags(cmd, "include-approved")
	return cmd
}

func (a *app) emitReviewClaim(r coord.Result, err error) error {
	if err != nil {
		return err
	}
	return emit(a, r, func(p *page) {
		p.line("REVIEWING %s %s", r.ID, text.Line(r.Issue.Title))
		p.styledLine(faint, "read it with: td context %s; td diff %s", r.ID, r.ID)
	})
}

// reviewQueue prints a row for each issue, and under it the facts and any warnings.
func (p *page) reviewQueue(queue []coord.AssessedIssue) {
	if len(queue) == 0 {
		p.line("Nothing waits for your review")
		return
	}
	rows := make([][]cell, len(queue))
	for i := range queue {
		rows[i] = issueRow(&queue[i].Issue)
	}
	for i, row := range p.tableLines("", rows) {
		item := &queue[i]
		p.out.WriteString(row)
		facts := []string{fmt.Sprint("round ", item.Round), item.Size.String()}
		if item.Author != "" {
			facts = append(facts, "by "+text.Line(item.AuthorName+" "+string(item.Author)))
		}
		if at := item.Submission.At; !at.IsZero() {
			facts = append(facts, ago(at))
		}
		p.put(stateStyle(item.Assessment), "  "+item.State())
		p.styledLine(faint, " · %s", strings.Join(facts, " · "))
		p.warnings("  ", item.Assessment)
	}
}

func stateStyle(a coord.Assessment) style {
	switch {
	case a.Stale, len(a.Conflicts) > 0, a.Check == coord.CheckFailed:
		return red
	case a.Check == coord.CheckPassed:
		return green
	default:
		return faint
	}
}

func (p *page) warnings(indent string, a coord.Assessment) {
	for _, warning := range a.Warnings() {
		p.styledLine(yellow, "%s! it %s", indent, warning)
	}
}
