package cli

import (
	"cmp"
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
		Use: "log [ID] TEXT", Short: "Record progress, a decision or a finding on an issue", Args: cobra.ArbitraryArgs,
		Long: "Record progress, a decision or a finding on an issue, by default the one in focus.\n" +
			"TEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			if err := a.readStatement(ctx, &s, args, file); err != nil {
				return err
			}
			entry, err := p.Journal().Log(ctx, s)
			if err != nil {
				return err
			}
			return emit(a, loggedOf(entry), func(p *page) { p.line("LOGGED %s", entry.Issue) })
		}),
	}
	entryTypeFlags(cmd, &s.Type)
	cmd.Flags().StringVarP(&s.Issue, "issue", "i", "", "the `issue`, if not given first")
	cmd.Flags().StringVar(&file, "file", "", "read the text from a `file`")
	shorthand(cmd.Flags(), "issue", "T")
	spellings(cmd, map[string][]string{"issue": {"task"}})
	return cmd
}

func entryTypeFlags(cmd *cobra.Command, into *journal.Type) {
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, kind := range []struct {
		is    journal.Type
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
	} {
		choice(flags, into, kind.is, string(kind.is), "", kind.usage)
	}
	flags.VarP(parsed(into, "type", journal.ParseType), "type", "t", "the entry's type by name; progress if none is given")
}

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
	answer.Log.Entry, answer.Log.Session = entry, entry.Session
	return answer
}

// splitIssue takes the issue off the front of "[ID] TEXT...". A lone argument is
// the id only if it could not be a word.
func splitIssue(args []string) (issue string, rest []string, err error) {
	if len(args) == 0 {
		return "", nil, nil
	}
	id, wellFormed := todo.ParseID(args[0])
	prefixed := wellFormed && len(args[0]) == len(id)
	switch {
	case len(args) == 1 && !prefixed && (!wellFormed || len(args[0]) != 6 || !strings.ContainsAny(args[0], "0123456789")):
		return "", args, nil
	case len(args) > 2 && !prefixed && !strings.ContainsAny(args[0], "0123456789-"):
		// "add more tests" must not go to td-add123.
		return "", nil, fault.New(fault.Usage, "put the text in quotes")
	default:
		return args[0], args[1:], nil
	}
}

// readStatement fills s from "[ID] TEXT", a file, or what is piped in.
func (a *app) readStatement(ctx context.Context, s *coord.Statement, args []string, file string) (err error) {
	switch {
	case s.Issue != "":
	case file != "" && len(args) > 0:
		s.Issue, args = args[0], args[1:]
	default:
		if s.Issue, args, err = splitIssue(args); err != nil {
			return err
		}
	}
	switch s.Text = strings.Join(args, " "); {
	case file != "" && len(args) > 0:
		return fault.New(fault.Usage, "give a text or --file, not both")
	case len(args) > 0:
		return a.expand(ctx, &s.Text)
	case file != "":
		s.Text, err = a.readFile(ctx, file)
	default:
		if s.Text, err = a.offeredStdin(ctx); s.Text == "" {
			err = cmp.Or(err, error(fault.New(fault.Usage, "no text was given").WithHint("give it in quotes, as @FILE, or as - to wait for stdin")))
		}
	}
	s.Text = strings.TrimRight(s.Text, "\n")
	return err
}

func (a *app) commentCommand() *cobra.Command {
	s := coord.Statement{Type: journal.Comment}
	var file string
	type answer struct {
		Action  string              `json:"action"`
		ID      todo.ID             `json:"id"`
		Comment coord.CommentRecord `json:"comment"`
	}
	cmd := &cobra.Command{
		Use: "comment ID TEXT", Short: "Comment on an issue", Args: cobra.MinimumNArgs(1),
		Long: "Comment on an issue.\nTEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			s.Issue = args[0]
			if err := a.readStatement(ctx, &s, args[1:], file); err != nil {
				return err
			}
			e, err := p.Journal().Log(ctx, s)
			if err != nil {
				return err
			}
			comment := coord.CommentRecord{ID: e.ID, Issue: e.Issue, Session: e.Session, Text: e.Text, At: e.At}
			return emit(a, answer{"commented", e.Issue, comment}, func(p *page) { p.line("COMMENT ADDED %s", e.Issue) })
		}),
	}
	cmd.Flags().StringVar(&file, "file", "", "read the text from a `file`")
	return cmd
}

func (a *app) commentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "comments ID", Short: "List an issue's comments", Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			details, err := p.Issues().Show(ctx, args[0])
			if err != nil {
				return err
			}
			comments := details[0].Comments
			return emit(a, comments, func(p *page) {
				for _, c := range comments {
					p.heading("%s, %s", c.Session, ago(c.At))
					p.indented("  ", c.Text)
				}
				if len(comments) == 0 {
					p.line("No comments")
				}
			})
		}),
	}
	add := a.commentCommand()
	add.Use = "add ID TEXT"
	cmd.AddCommand(add)
	return cmd
}
