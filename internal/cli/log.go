package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) logCommand() *cobra.Command {
	var s coord.Statement
	var file string
	cmd := &cobra.Command{
		Use:   "log [ID] TEXT",
		Short: "Record progress, a decision or a finding on an issue",
		Args:  cobra.ArbitraryArgs,
		Long: "Record progress, a decision or a finding on an issue, by default the one in focus.\n" +
			"TEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if err := a.readStatement(ctx, &s, args, file); err != nil {
				return err
			}
			entry, err := project.Journal().Log(ctx, s)
			if err != nil {
				return err
			}
			return emit(a, loggedOf(entry), func(p *page) { p.line("LOGGED %s", entry.Issue) })
		}),
	}
	entryTypeFlags(cmd, &s.Type)
	cmd.Flags().StringVarP(&s.Issue, "issue", "i", "", "the `issue`, if not given first")
	cmd.Flags().StringVar(&file, "file", "", "read the text from a `file`")
	aliasLetter(cmd.Flags(), "issue", "T")
	aliasFlags(cmd, map[string][]string{"issue": {"task"}})
	return cmd
}

// entryTypeFlags declares --type, and a flag such as --decision for each common type of entry.
func entryTypeFlags(cmd *cobra.Command, into *journal.Type) {
	flags := cmd.Flags()
	flags.SortFlags = false
	common := []struct {
		kind  journal.Type
		usage string
	}{
		{journal.Decision, "a choice made, and why"},
		{journal.Blocker, "what is in the way"},
		{journal.Hypothesis, "a guess still to be tested"},
		{journal.Tried, "an attempt"},
		{journal.Result, "what came of an attempt"},
		{journal.Finding, "a fact discovered"},
		{journal.Evidence, "a test or measurement"},
		{journal.Rejection, "an approach ruled out, and why"},
		{journal.Constraint, "a limit that the work must respect"},
	}
	for _, c := range common {
		choiceFlag(flags, into, c.kind, string(c.kind), "", c.usage)
	}
	flags.VarP(parsed(into, "type", journal.ParseType), "type", "t",
		"the entry's type by name; progress if none is given")
}

// logged is the JSON of td log.
type logged struct {
	Action string  `json:"action"`
	ID     todo.ID `json:"id"`
	Log    struct {
		journal.Entry
		Session session.ID `json:"session_id"`
	} `json:"log"`
}

func loggedOf(entry journal.Entry) logged {
	answer := logged{Action: "logged", ID: entry.Issue}
	answer.Log.Entry = entry
	answer.Log.Session = entry.Session
	return answer
}

// splitIssue takes the issue, if there is one, off the front of "[ID] TEXT...".
func splitIssue(args []string) (issue string, rest []string, err error) {
	if len(args) == 0 {
		return "", nil, nil
	}
	word := args[0]
	id, wellFormed := todo.ParseID(word)
	hasPrefix := wellFormed && len(word) == len(id)
	hasDigit := strings.ContainsAny(word, "0123456789")

	// A lone argument is an id only if it cannot be a word: td-a1b2c3 or a1b2c3, but not "decade".
	isBareID := wellFormed && len(word) == 6 && hasDigit
	if len(args) == 1 && !hasPrefix && !isBareID {
		return "", args, nil
	}
	// Without quotes, `td log add more tests` would go to the issue td-add123.
	isPlainWord := !hasPrefix && !hasDigit && !strings.Contains(word, "-")
	if len(args) > 2 && isPlainWord {
		return "", nil, fault.New(fault.Usage, "put the text in quotes")
	}
	return word, args[1:], nil
}

// readStatement fills in the text of s and, unless a flag has named it, the issue. The arguments are "[ID] TEXT".
func (a *app) readStatement(ctx context.Context, s *coord.Statement, args []string, file string) (err error) {
	if s.Issue == "" && file != "" && len(args) > 0 {
		// The file has the text, so the argument can only be the issue.
		s.Issue, args = args[0], args[1:]
	} else if s.Issue == "" {
		s.Issue, args, err = splitIssue(args)
		if err != nil {
			return err
		}
	}
	s.Text, err = a.statementText(ctx, args, file)
	return err
}

// statementText returns the text from the arguments, or else the file, or else what is piped in.
func (a *app) statementText(ctx context.Context, args []string, file string) (string, error) {
	switch {
	case file != "" && len(args) > 0:
		return "", fault.New(fault.Usage, "give a text or --file, not both")
	case len(args) > 0:
		words := strings.Join(args, " ")
		err := a.resolveTexts(ctx, &words)
		return words, err
	case file != "":
		content, err := a.readFile(ctx, file)
		return strings.TrimRight(content, "\n"), err
	}
	piped, err := a.pipedStdin(ctx)
	if err != nil {
		return "", err
	}
	if piped == "" {
		return "", fault.New(fault.Usage, "no text was given").
			WithHint("give it in quotes, as @FILE, or as - to wait for stdin")
	}
	return strings.TrimRight(piped, "\n"), nil
}
