package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [ID]",
		Short: "Run land.check on an issue's work, merged with its base",
		Long: "Run land.check on an issue's submission, merged with its base, in a temporary checkout. Reviewers see\n" +
			"the result, and a landing does not check the same tree again. It changes no status, and exits 1 unless\n" +
			"the check passes. An issue that is not submitted yet is checked at its latest commit.",
		Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			check, err := project.Reviews().Check(ctx, coord.CheckRequest{Issue: firstArg(args), Output: a.checkOutput()})
			if err != nil {
				return err
			}
			if check.Error == nil && check.State == coord.CheckNone {
				check.Error = fault.New(fault.InvalidInput, "%s merges cleanly, but no land.check is set", check.ID).
					WithHint("whoever runs this project sets one with: td config set land.check COMMAND")
			}
			if !a.wantsJSON() && check.Error != nil {
				return check.Error
			}
			if err := emit(a, check, func(p *page) { p.check(check) }); err != nil {
				return err
			}
			return exitIf(check.Error != nil)
		}),
	}
}

// checkOutput is where a check's output goes as it runs: to a person, but not to an agent, whose tokens it would cost.
func (a *app) checkOutput() io.Writer {
	if a.verbose || isTerminal(a.Stderr) {
		return a.Stderr
	}
	return nil
}

// exitIf makes a command that has printed its answer exit with status 1.
func exitIf(failed bool) error {
	if failed {
		return exitStatus(1)
	}
	return nil
}

// checkedSubmission is the answer of td review --check for one issue.
type checkedSubmission struct {
	coord.Result
	State     coord.CheckState `json:"check"`
	Conflicts []string         `json:"conflicts,omitempty"`
	BaseFails bool             `json:"base_fails,omitempty"`
	Error     *coord.Error     `json:"error,omitempty"`
	check     coord.Check
}

// checkSubmitted checks what td review has just submitted. The submissions stand, however the checks go.
func (a *app) checkSubmitted(ctx context.Context, project *coord.Project, results []coord.Result) error {
	answers := make([]checkedSubmission, len(results))
	for i, result := range results {
		check, err := project.Reviews().Check(ctx, coord.CheckRequest{Issue: string(result.ID), Output: a.checkOutput()})
		if err != nil {
			check = coord.Check{ID: result.ID, State: coord.CheckNone, Error: fault.From(err)}
		}
		answers[i] = checkedSubmission{result, check.State, check.Conflicts, check.BaseFails, check.Error, check}
	}
	err := emitEach(a, answers, func(p *page, answer checkedSubmission) {
		p.result(answer.Result)
		p.check(answer.check)
	})
	if err != nil {
		return err
	}
	return exitIf(slices.ContainsFunc(answers, func(answer checkedSubmission) bool { return answer.Error != nil }))
}

func (p *page) check(check coord.Check) {
	switch {
	case check.State == coord.CheckPassed:
		merged := ""
		if check.Base != "" {
			merged = ", merged with " + check.Base
		}
		p.line("CHECK PASSED %s at %s%s", check.ID, text.ShortCommit(check.Commit), merged)
		return
	case check.Error == nil:
		p.line("NOT CHECKED %s: it merges cleanly, but no land.check is set", check.ID)
		return
	case check.State == coord.CheckFailed:
		p.styledLine(red, "CHECK FAILED %s", check.ID)
	default:
		p.styledLine(red, "NOT CHECKED %s", check.ID)
	}
	p.indented("  ", check.Error.Message)
	if check.Error.Hint != "" {
		p.indented("  hint: ", check.Error.Hint)
	}
}
