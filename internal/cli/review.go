package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func (a *app) reviewCommand() *cobra.Command {
	var req coord.Submit
	cmd := a.moveCommand("review [ID...]", "Submit work for someone else to review, recording its commit", &req.Move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Reviews().Submit(ctx, req)
		})
	var check bool
	submitOnly := cmd.RunE
	submitAndCheck := a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		req.Issues = args
		if err := a.resolveTexts(ctx, &req.Reason); err != nil {
			return err
		}
		results, err := project.Reviews().Submit(ctx, req)
		if err != nil {
			return err
		}
		return a.checkSubmitted(ctx, project, results)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if check {
			return submitAndCheck(cmd, args)
		}
		return submitOnly(cmd, args)
	}
	cmd.Flags().BoolVar(&check, "check", false, "then run land.check on it, merged with its base")
	cmd.Aliases = []string{"submit", "finish"}
	cmd.Flags().BoolVar(&req.Minor, "minor", false, "mark it as small; it is reviewed all the same")
	cmd.Flags().BoolVar(&req.OnBehalf, "on-behalf", false,
		"for a person: submit the holder's work, and stay free to approve it")
	takeFlag(cmd, &req.Move)
	return cmd
}

func (a *app) approveCommand() *cobra.Command {
	var move coord.Move
	var commit, decision string
	var all bool
	cmd := a.moveCommand("approve ID...", "Approve submitted work that you did not write, and close it", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			if !all {
				move.Issues = a.orIssueToReview(move.Issues)
			}
			verdict := coord.Verdict{Issues: move.Issues, Reason: move.Reason, Commit: commit}
			// marcus/td rejects work with approve --decision changes_requested, so that works here too.
			decision := review.Decision(strings.ToLower(decision))
			switch {
			case countTrue(all, len(move.Issues) > 0) != 1:
				return nil, fault.New(fault.Usage, "name the issues to approve, or give --all")
			case all && commit != "":
				return nil, fault.New(fault.Usage, "--commit names one submission, so it cannot go with --all").
					WithHint("name its issue: td approve ID --commit HASH")
			case decision == review.Rejected && !all:
				return project.Reviews().Reject(ctx, verdict)
			case decision != review.Approved:
				return nil, fault.New(fault.Usage, "--decision is approved or, for named issues, changes_requested")
			case all:
				return project.Reviews().ApproveAll(ctx, move.Reason)
			default:
				return project.Reviews().Approve(ctx, verdict)
			}
		})
	cmd.Flags().BoolVar(&all, "all", false, "approve everything that you may review")
	cmd.Flags().StringVar(&commit, "commit", "", "approve only if this is the `commit` in review")
	cmd.Flags().StringVar(&decision, "decision", string(review.Approved), "")
	hideFlags(cmd.Flags(), "decision")
	return cmd
}

func (a *app) rejectCommand() *cobra.Command {
	var move coord.Move
	var commit string
	cmd := a.moveCommand("reject ID... --reason TEXT", "Return submitted work to its implementer", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			verdict := coord.Verdict{Issues: a.orIssueToReview(move.Issues), Reason: move.Reason, Commit: commit}
			return project.Reviews().Reject(ctx, verdict)
		})
	cmd.Flags().StringVar(&commit, "commit", "", "reject only if this is the `commit` in review")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		return cobra.MinimumNArgs(1)(cmd, a.orIssueToReview(args))
	}
	return cmd
}

// orIssueToReview lets a reviewer that td run started leave out its issue. Anyone else must name what they judge.
func (a *app) orIssueToReview(named []string) []string {
	if len(named) == 0 && a.getenv("TD_ROLE") == "reviewer" && a.getenv("TD_ISSUE") != "" {
		return []string{a.getenv("TD_ISSUE")}
	}
	return named
}

func (a *app) inReviewCommand() *cobra.Command {
	inReview := coord.Filter{Statuses: []todo.Status{todo.InReview}}
	cmd := a.fixedListCommand("in-review", "List every submitted issue", inReview)
	cmd.Aliases = []string{"ir"}
	return cmd
}
