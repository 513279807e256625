package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// event is an entry in JSON, with Task Journal's field names beside ours.
type event struct {
	EventID journal.EntryID `json:"event_id"`
	TaskID  todo.ID         `json:"task_id"`
	Words   string          `json:"text"`
	journal.Entry
}

func eventOf(e journal.Entry) event { return event{e.ID, e.Issue, e.Words(), e} }

func (a *app) recordEvent(ctx context.Context, project *coord.Project, e coord.Event) error {
	if err := a.resolveTexts(ctx, &e.Text); err != nil {
		return err
	}
	entry, err := project.Journal().Record(ctx, e)
	if err != nil {
		return err
	}
	return emit(a, eventOf(entry), func(p *page) { p.line("%s", entry.ID) })
}

func (a *app) eventCommand() *cobra.Command {
	var e coord.Event
	cmd := &cobra.Command{
		Use:   "event [ID] --type TYPE --text TEXT",
		Short: "Add a typed entry to a timeline, and print its id",
		Args:  cobra.MaximumNArgs(1),
		Long: "Add a typed entry to an issue's timeline, and print its id.\n\n" +
			"The types are hypothesis, finding, evidence, decision, rejection, constraint, correction,\n" +
			"supersede, redirect, open, close and reopen, beside those of td log. A close or a reopen\n" +
			"makes that move, under the same rules as its command.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			e.Issue = firstArg(args)
			if e.Text == "" {
				return fault.New(fault.Usage, "no text was given").WithHint("give it with --text")
			}
			return a.recordEvent(ctx, project, e)
		}),
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.VarP(parsed(&e.Type, "type", journal.ParseType), "type", "t", "the entry's type")
	flags.StringVar(&e.Text, "text", "", "the entry's text"+orFileOrStdin)
	flags.StringVar(&e.Corrects, "corrects", "", "the `event` that was wrong")
	flags.StringVar(&e.Supersedes, "supersedes", "", "the `event` that no longer holds, in any issue")
	flags.StringVar(&e.To, "to", "", "the `issue` that a redirect sends readers on to")
	return cmd
}

func (a *app) eventCorrectCommand() *cobra.Command {
	var e coord.Event
	cmd := &cobra.Command{
		Use:   "event-correct --corrects EVENT --text TEXT",
		Short: "Replace a wrong entry; it stays in the history",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			namesEvent := e.Corrects != "" || e.Supersedes != ""
			if e.Text == "" || !namesEvent {
				return fault.New(fault.Usage, "give --corrects EVENT and --text TEXT").
					WithHint("find the event with: td events list ID")
			}
			return a.recordEvent(ctx, project, e)
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&e.Corrects, "corrects", "", "the `event` that was wrong")
	flags.StringVar(&e.Supersedes, "supersedes", "", "or the `event` that no longer holds")
	flags.StringVar(&e.Issue, "task", "", "its `issue`, which the event's id implies")
	flags.StringVar(&e.Text, "text", "", "what is right"+orFileOrStdin)
	aliasFlags(cmd, map[string][]string{"task": {"issue"}})
	return cmd
}

func (a *app) eventsCommand() *cobra.Command {
	var filter coord.EventFilter
	list := &cobra.Command{
		Use:   "list [ID]",
		Short: "List the newest entries, of one issue or of all",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if len(args) > 0 {
				filter.Issue = args[0]
			}
			entries, err := project.Journal().Events(ctx, filter)
			if err != nil {
				return err
			}
			events := make([]event, len(entries))
			for i, entry := range entries {
				events[i] = eventOf(entry)
			}
			return emit(a, events, func(p *page) { p.events(entries) })
		}),
	}
	list.Flags().IntVarP(&filter.Limit, "limit", "n", 20, "the most to show, or 0 for all")
	list.Flags().VarP(parsed(&filter.Type, "type", journal.ParseType), "type", "t", "only entries of this type")
	list.Flags().StringVar(&filter.Issue, "task", "", "the `issue`, if not given first")
	aliasFlags(list, map[string][]string{"task": {"issue"}})
	return group("events", "Read the history of entries", list)
}

func (p *page) events(entries []journal.Entry) {
	var rows [][]cell
	for _, e := range entries {
		words := cell{text.Clip(e.Words(), 300), plain}
		switch {
		case e.ReplacedBy != "":
			words = cell{"(replaced by " + string(e.ReplacedBy) + ") " + words.text, faint}
		case e.Dismissed:
			words = cell{"(dismissed) " + words.text, faint}
		case e.Suggested:
			words.text = "(suggested) " + words.text
		}
		rows = append(rows, []cell{{string(e.ID), blue}, {ago(e.At), faint}, {string(e.Type), cyan}, words})
	}
	p.table("", rows)
	if len(rows) == 0 {
		p.line("No entries")
	}
}
