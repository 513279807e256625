package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) noteCommand() *cobra.Command {
	return group("note", "Keep notes that belong to no issue",
		a.noteAddCommand(), a.noteListCommand(), a.noteShowCommand(), a.noteEditCommand(),
		a.noteSwitch("delete", "deleted", "Hide a note; restore brings it back", coord.NoteFields{Deleted: new(true)}),
		a.noteSwitch("restore", "restored", "Bring back a deleted note", coord.NoteFields{Deleted: new(false)}),
		a.noteSwitch("pin", "pinned", "Keep a note at the top of the list", coord.NoteFields{Pinned: new(true)}),
		a.noteSwitch("unpin", "unpinned", "Stop keeping a note at the top of the list", coord.NoteFields{Pinned: new(false)}),
		a.noteSwitch("archive", "archived", "Take a note off the list", coord.NoteFields{Archived: new(true)}),
		a.noteSwitch("unarchive", "unarchived", "Put a note back on the list", coord.NoteFields{Archived: new(false)}),
	)
}

// emitNote prints a note that was changed. did is the past tense of the change, such as "pinned".
func (a *app) emitNote(did string, note todo.Note, err error) error {
	if err != nil {
		return err
	}
	type answer struct {
		Action string      `json:"action"`
		ID     todo.NoteID `json:"id"`
		Note   todo.Note   `json:"note"`
	}
	return emit(a, answer{"note_" + did, note.ID, note}, func(p *page) {
		p.line("%s %s %s", strings.ToUpper(did), note.ID, text.Line(note.Title))
	})
}

// noteFlags declares the flags that note add and note edit share, and returns a function that reads
// --content-file. --content does not treat @FILE or - specially, because editor plugins pass any text through it.
func (a *app) noteFlags(cmd *cobra.Command, f *coord.NoteFields) (read func(context.Context) error) {
	cmd.Flags().VarP(optional(&f.Title, "text", verbatim[string]), "title", "t", "the title")
	cmd.Flags().VarP(optional(&f.Content, "text", verbatim[string]), "content", "c", "the content")
	file := cmd.Flags().String("content-file", "", "read the content from a `file`, or - for stdin")
	return func(ctx context.Context) error {
		if *file == "" {
			return nil
		}
		content, err := a.readFile(ctx, *file)
		f.Content = &content
		return err
	}
}

func (a *app) noteAddCommand() *cobra.Command {
	var f coord.NoteFields
	cmd := &cobra.Command{
		Use:     "add TITLE",
		Aliases: []string{"create", "new"},
		Short:   "Write a note",
		Args:    cobra.ArbitraryArgs,
	}
	read := a.noteFlags(cmd, &f)
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		if countTrue(len(args) > 0, f.Title != nil) != 1 {
			return usageError(cmd, "give one title")
		}
		if f.Title == nil {
			f.Title = new(strings.Join(args, " "))
		}
		if err := read(ctx); err != nil {
			return err
		}
		note, err := project.Notes().Add(ctx, f)
		return a.emitNote("created", note, err)
	})
	return cmd
}

func (a *app) noteEditCommand() *cobra.Command {
	var f coord.NoteFields
	cmd := &cobra.Command{
		Use:   "edit NOTE",
		Short: "Change a note's title or content",
		Args:  cobra.ExactArgs(1),
	}
	read := a.noteFlags(cmd, &f)
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		if err := read(ctx); err != nil {
			return err
		}
		if f == (coord.NoteFields{}) {
			return fault.New(fault.Usage, "nothing to change").WithHint("give --title, --content or --content-file")
		}
		note, err := project.Notes().Edit(ctx, args[0], f)
		return a.emitNote("updated", note, err)
	})
	return cmd
}

// noteSwitch makes a command that sets or clears one mark of a note, such as pinned.
func (a *app) noteSwitch(verb, did, short string, f coord.NoteFields) *cobra.Command {
	return &cobra.Command{
		Use:   verb + " NOTE",
		Short: short,
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			note, err := project.Notes().Edit(ctx, args[0], f)
			return a.emitNote(did, note, err)
		}),
	}
}

func (a *app) noteShowCommand() *cobra.Command {
	var evenDeleted bool
	cmd := &cobra.Command{
		Use:   "show NOTE",
		Short: "Show a note",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			note, err := project.Notes().Get(ctx, args[0], evenDeleted)
			if err != nil {
				return err
			}
			return emit(a, note, func(p *page) {
				p.heading("%s: %s", note.ID, text.Line(note.Title))
				p.indented("", note.Content)
			})
		}),
	}
	cmd.Flags().BoolVar(&evenDeleted, "include-deleted", false, "show it even if it is deleted")
	return cmd
}

func noteRow(note todo.Note) []cell {
	var marks []string
	if note.Pinned {
		marks = append(marks, "pinned")
	}
	if note.Archived {
		marks = append(marks, "archived")
	}
	return []cell{
		{string(note.ID), blue}, {note.Title, plain}, {strings.Join(marks, " "), yellow}, {ago(note.UpdatedAt), faint},
	}
}

func (a *app) noteListCommand() *cobra.Command {
	var f coord.NoteFilter
	var limit int
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the notes",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			notes, err := project.Notes().List(ctx, f)
			if err != nil {
				return err
			}
			return emitRows(a, notes, limit, "No notes", noteRow)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.Pinned, "pinned", false, "only the pinned")
	flags.BoolVar(&f.Archived, "archived", false, "only the archived")
	flags.BoolVar(&f.Deleted, "deleted", false, "only the deleted")
	flags.BoolVarP(&f.All, "all", "a", false, "the archived too")
	flags.StringVarP(&f.Search, "search", "s", "", "only those with this `text`")
	flags.VarP(a.formatValue(), "output", "o", "table or json")
	limitFlag(cmd, &limit)
	return cmd
}
