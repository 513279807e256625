package cli

import (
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
	// fromTodo is --from-todo: the checklist supplies the items, so none are expected on stdin.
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
	hideFlags(flags, "message")
	aliasFlags(cmd, map[string][]string{"decision": {"decisions"}})
}

// read fetches the parts of the handoff that come from files or stdin. If the flags give no item, the whole
// handoff is YAML on stdin, unless a note or the checklist stands in for it.
func (f *handoffFlags) read(ctx context.Context, a *app) error {
	hasOtherContent := f.fromTodo || f.note != ""
	wantsYAML := f.note == "-" || !hasOtherContent
	if len(f.Items()) == 0 && wantsYAML {
		return f.readYAML(ctx, a)
	}
	for _, section := range []*[]string{&f.Done, &f.Remaining, &f.Decisions, &f.Uncertain} {
		items, err := a.handoffItems(ctx, *section)
		if err != nil {
			return err
		}
		*section = items
	}
	return a.resolveTexts(ctx, &f.note)
}

// readYAML reads the whole handoff from stdin. It waits for a silent stdin only after `td handoff -`.
func (f *handoffFlags) readYAML(ctx context.Context, a *app) (err error) {
	var source string
	if f.note == "-" {
		source, err = a.readFile(ctx, "-")
	} else {
		source, err = a.pipedStdin(ctx)
	}
	if err != nil {
		return err
	}
	f.note = ""
	f.Handoff, err = handoff.Parse(source)
	return err
}

// handoffItems turns the values of a flag such as --done into items. A text is one item, and a file or stdin
// has one on each line.
func (a *app) handoffItems(ctx context.Context, values []string) ([]string, error) {
	var items []string
	for _, given := range values {
		content, wasRead, err := a.resolveText(ctx, given)
		if err != nil {
			return nil, err
		}
		// Check the size before splitting, since millions of short items would fill the memory.
		if err := text.Check("the handoff", content); err != nil {
			return nil, err
		}
		if wasRead {
			items = append(items, handoff.Lines(content)...)
		} else {
			items = append(items, content)
		}
	}
	return items, nil
}

// splitHandoffArgs takes the issue off the front of "[ID] [NOTE]". A handoff needs no note, so a lone word is
// always the issue, even if it is as short as a1b.
func splitHandoffArgs(args []string) (issue string, note []string, err error) {
	isLoneWord := len(args) == 1 && args[0] != "-" && !strings.ContainsAny(args[0], " \n@")
	if isLoneWord {
		return args[0], nil, nil
	}
	return splitIssue(args)
}

func (a *app) handoffCommand() *cobra.Command {
	var req coord.Handoff
	var f handoffFlags
	cmd := &cobra.Command{
		Use:   "handoff [ID] [NOTE]",
		Short: "Record where the work stands, for whoever carries on",
		Args:  cobra.ArbitraryArgs,
		Long: "Record where the work stands, with the branch, commit and dirty files, for whoever carries on.\n\n" +
			"Each list flag may be repeated, and takes a text, @FILE (an item a line) or - for stdin.\n" +
			"With no flags it reads YAML from stdin, with the keys done, remaining, decisions and uncertain.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			issue, note, err := splitHandoffArgs(args)
			if err != nil {
				return err
			}
			f.note = strings.TrimSpace(f.note + "\n" + strings.Join(note, " "))
			if err := f.read(ctx, a); err != nil {
				return err
			}
			req.Issue = issue
			req.Handoff = f.Handoff
			req.Note = f.note
			req.FromChecklist = f.fromTodo
			entry, err := project.Journal().Handoff(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, handedOffOf(entry), func(p *page) { p.line("HANDOFF RECORDED %s", entry.Issue) })
		}),
	}
	f.declare(cmd)
	cmd.Flags().BoolVar(&f.fromTodo, "from-todo", false, "add the checklist's steps to what is done and remaining")
	cmd.Flags().StringVar(&req.Agent, "agent", "",
		"with --from-todo, the `name` of the sub-agent whose checklist it is")
	cmd.Flags().BoolVar(&req.Release, "release", false, "give up the claim too")
	return cmd
}

// handedOff is the JSON of td handoff.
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
	answer.Handoff.HandoffRecord = coord.HandoffOf(entry)
	answer.Handoff.Session = entry.Session
	return answer
}

func (a *app) checkHandoffCommand() *cobra.Command {
	var quiet bool
	cmd := &cobra.Command{
		Use:   "check-handoff",
		Short: "Exit 1 if you have worked on an issue since its last handoff",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			check, err := project.Journal().CheckHandoff(ctx)
			if err != nil {
				return err
			}
			err = emit(a, check, func(p *page) {
				if quiet {
					return
				}
				if check.Needed {
					p.briefs("HANDOFF NEEDED (td handoff ID --done TEXT --remaining TEXT)", check.Due)
				} else {
					p.line("No handoff is needed")
				}
			})
			if err == nil && check.Needed {
				return exitStatus(1)
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print nothing")
	return cmd
}
