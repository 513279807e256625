package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func (a *app) askCommand() *cobra.Command {
	type asked struct {
		Action   string         `json:"action"`
		ID       todo.ID        `json:"id"`
		Question coord.Question `json:"question"`
	}
	return &cobra.Command{
		Use:   "ask [ID] TEXT",
		Short: "Put a question to a person",
		Args:  cobra.ArbitraryArgs,
		Long: "Put a question to a person, by default about the issue in focus. It leads td status until it is\n" +
			"answered, and the answer comes with your next command. TEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			var s coord.Statement
			if err := a.readStatement(ctx, &s, args, ""); err != nil {
				return err
			}
			question, err := project.Questions().Ask(ctx, s.Issue, s.Text)
			if err != nil {
				return err
			}
			return emit(a, asked{"asked", question.Issue, question}, func(p *page) {
				p.line("ASKED %s", question.Issue)
				p.styledLine(faint, "Carry on, or wait for the answer: td wait %s --answer", question.Issue)
			})
		}),
	}
}

func (a *app) answerCommand() *cobra.Command {
	type answered struct {
		Action string  `json:"action"`
		ID     todo.ID `json:"id"`
		coord.Answered
	}
	var all bool
	cmd := &cobra.Command{
		Use:   "answer ID TEXT",
		Short: "Answer an issue's open question or blockers",
		Args:  cobra.MinimumNArgs(1),
		Long: "Answer an issue's oldest open question, or else its blockers. ID may also be that of a question, as\n" +
			"td status shows it. If that leaves none open, a blocked issue goes on. TEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			words, err := a.statementText(ctx, args[1:], "")
			if err != nil {
				return err
			}
			answer := project.Questions().AnswerOne
			if all {
				answer = project.Questions().Answer
			}
			result, err := answer(ctx, args[0], words)
			if err != nil {
				return err
			}
			return emit(a, answered{"answered", result.Answer.Issue, result}, func(p *page) { p.answered(result) })
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "answer all the issue's open questions at once")
	return cmd
}

func (p *page) answered(result coord.Answered) {
	var detail string
	if result.Repeated {
		detail = " (already so)"
	} else if result.Unblocked {
		detail = " → " + string(result.Status)
	}
	p.line("ANSWERED %s%s", result.Answer.Issue, detail)
	for _, question := range result.Questions {
		p.styledLine(faint, "  %s: %s", question.Type, text.Clip(text.Line(question.Text), 120))
	}
	for _, question := range result.StillOpen {
		p.line("Still open, %s: %s", question.ID, text.Clip(text.Line(question.Text), 120))
	}
}

// openQuestions prints what waits for a person. A question keeps its lines, so that it can be answered from here.
func (p *page) openQuestions(open coord.Section[coord.Question]) {
	if open.Total == 0 {
		return
	}
	p.heading("Questions and blockers (%d)", open.Total)
	for _, question := range open.Items {
		did := "asked"
		if question.Type == journal.Blocker {
			did = "blocked"
		}
		p.put(blue, "  "+string(question.Issue))
		p.line("  %s", text.Line(question.Title))
		p.styledLine(faint, "    %s %s, %s (%s):", question.Author, did, ago(question.At), question.ID)
		p.indented("    ", text.Clip(question.Text, longestQuestion))
	}
	p.styledLine(faint, "  Reply with: td answer ID TEXT")
}

// longestQuestion keeps a blocker that is a pasted build log from filling the screen. td show has all of it.
const longestQuestion = 1000
