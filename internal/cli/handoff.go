package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/cli/handoff"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// handoffFlags are the inputs that handoff and ws handoff share.
type handoffFlags struct {
	journal.Handoff
	note string
	// fromTodo says that the checklist has the items, so stdin need not.
	fromTodo bool
}

func (f *handoffFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&f.Done, "done", nil, "something finished")
	flags.StringArrayVar(&f.Remaining, "remaining", nil, "something still to do")
	flags.StringArrayVar(&f.Decisions, "decision", nil, "a choice made, and why")
	flags.StringArrayVar(&f.Uncertain, "uncertain", nil, "an open question")
	flags.StringVarP(&f.note, "note", "n", "", "free text beside the lists")
	flags.StringVarP(&f.note, "message", "m", "", "")
	hide(flags, "message")
	spellings(cmd, map[string][]string{"decision": {"decisions"}})
}

// read fetches the items that come from files or stdin, one a line. Given
// nothing, or a note of "-" alone, it reads YAML from stdin.
func (f *handoffFlags) read(ctx context.Context, a *app) (err error) {
	if len(f.Items()) == 0 && (f.note == "" && !f.fromTodo || f.note == "-") {
		var source string
		if f.note == "-" {
			source, err = a.readFile(ctx, "-")
		} else {
			source, err = a.offeredStdin(ctx)
		}
		if f.note = ""; err == nil {
			f.Handoff, err = handoff.Parse(source)
		}
		return err
	}
	for _, section := range []*[]string{&f.Done, &f.Remaining, &f.Decisions, &f.Uncertain} {
		var items []string
		for _, given := range *section {
			content, indirect, err := a.longText(ctx, given)
			// Checked before it is split, since very many short items fill the memory.
			if err = cmp.Or(err, text.Check("the handoff", content)); err != nil {
				return err
			}
			if indirect {
				items = append(items, handoff.Lines(content)...)
			} else {
				items = append(items, content)
			}
		}
		*section = items
	}
	return a.expand(ctx, &f.note)
}

func (a *app) handoffCommand() *cobra.Command {
	var req coord.Handoff
	var f handoffFlags
	cmd := &cobra.Command{
		Use: "handoff [ID] [NOTE]", Short: "Record where the work stands, for whoever carries on", Args: cobra.ArbitraryArgs,
		Long: "Record where the work stands, with the branch, commit and dirty files, for whoever carries on.\n\n" +
			"Each list flag may be repeated, and takes a text, @FILE (an item a line) or - for stdin.\n" +
			"With no flags it reads YAML from stdin, with the keys done, remaining, decisions and uncertain.",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) (err error) {
			// With nothing but a word to go on, that word is the issue.
			if len(args) == 1 && !strings.ContainsAny(args[0], " \n@") && args[0] != "-" {
				req.Issue, args = args[0], nil
			} else if req.Issue, args, err = splitIssue(args); err != nil {
				return err
			}
			f.note = strings.TrimSpace(f.note + "\n" + strings.Join(args, " "))
			if err := f.read(ctx, a); err != nil {
				return err
			}
			req.Handoff, req.Note, req.FromChecklist = f.Handoff, f.note, f.fromTodo
			entry, err := p.Journal().Handoff(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, handedOffOf(entry), func(p *page) { p.line("HANDOFF RECORDED %s", entry.Issue) })
		}),
	}
	f.declare(cmd)
	cmd.Flags().BoolVar(&f.fromTodo, "from-todo", false, "add the checklist's steps to what is done and remaining")
	cmd.Flags().StringVar(&req.Agent, "agent", "", "with --from-todo, the `name` of the sub-agent whose checklist it is")
	cmd.Flags().BoolVar(&req.Release, "release", false, "give up the claim too")
	return cmd
}

type handedOff struct {
	Action  string  `json:"action"`
	ID      todo.ID `json:"id"`
	Handoff struct {
		*coord.HandoffRecord
		Session session.ID `json:"session_id"`
	} `json:"handoff"`
}

func handedOffOf(entry journal.Entry) handedOff {
	answer := handedOff{Action: "handoff_recorded", ID: entry.Issue}
	answer.Handoff.HandoffRecord, answer.Handoff.Session = coord.HandoffOf(entry), entry.Session
	return answer
}
