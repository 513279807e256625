package cli

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) runLogCommand() *cobra.Command {
	var showPrompt bool
	cmd := &cobra.Command{
		Use:     "log ID [NUMBER]",
		Short:   "List an issue's attempts, or print what one of them printed",
		Aliases: []string{"logs", "output"},
		Args:    cobra.RangeArgs(1, 2),
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		attempts, err := project.Runs().Attempts(ctx, args[0])
		switch {
		case err != nil:
			return err
		case len(args) == 2:
			return a.printAttempt(attempts, args[1], showPrompt)
		case showPrompt:
			return usageError(cmd, "--prompt needs the number of an attempt")
		default:
			return emit(a, attempts, func(p *page) { p.attempts(attempts) })
		}
	})
	cmd.Flags().BoolVar(&showPrompt, "prompt", false, "print what the agent was told instead")
	return cmd
}

func (p *page) attempts(attempts []attempt.Kept) {
	if len(attempts) == 0 {
		p.line("No run has taken it")
		return
	}
	var rows []present.Row
	for _, kept := range attempts {
		rows = append(rows, present.Attempt(kept.Attempt))
	}
	p.table("", cellsOf(rows))
	p.styledLine(faint, "Read one with: td run log %s NUMBER", attempts[0].Issue)
}

// printAttempt prints the output or the prompt of the attempt with a number.
func (a *app) printAttempt(attempts []attempt.Kept, number string, showPrompt bool) error {
	at := slices.IndexFunc(attempts, func(kept attempt.Kept) bool { return strconv.Itoa(kept.Number) == number })
	if at < 0 {
		return fault.New(fault.NotFound, "it has no attempt %s", text.Clip(number, 20)).
			WithHint("list them by leaving out the number")
	}
	shown := struct {
		attempt.Kept
		Text string `json:"text"`
	}{Kept: attempts[at]}
	path := shown.OutputFile
	if showPrompt {
		path = shown.PromptFile
	}
	if path == "" {
		a.warn(present.NoOutput)
		return emit(a, shown, func(*page) {})
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	shown.Text = strings.ToValidUTF8(string(content), "?")
	return emit(a, shown, func(p *page) { p.put(plain, shown.Text) })
}
