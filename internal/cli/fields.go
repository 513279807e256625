package cli

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// fieldFlags are the flags that create and update share.
type fieldFlags struct {
	coord.Fields
	descriptionFile, acceptanceFile string
}

func (f *fieldFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	asText := verbatim[string]
	flags.SortFlags = false
	flags.Var(optional(&f.Title, "text", asText), "title", "the title")
	flags.VarP(optional(&f.Type, "type", todo.ParseType), "type", "t",
		"task, feature, bug, chore, docs, refactor, test or epic")
	flags.VarP(optional(&f.Priority, "priority", todo.ParsePriority), "priority", "p", "P0 (most urgent) to P4")
	flags.VarP(optional(&f.Description, "text", asText), "description", "d", "what is to be done"+orFileOrStdin)
	flags.StringVar(&f.descriptionFile, "description-file", "", "read the description from a `file`")
	flags.Var(optional(&f.Acceptance, "text", asText), "acceptance", "how to tell that it is done"+orFileOrStdin)
	flags.StringVar(&f.acceptanceFile, "acceptance-file", "", "read the acceptance criteria from a `file`")
	flags.Var(optional(&f.Goal, "text", asText), "goal", "what it is for"+orFileOrStdin)
	flags.VarP(optionalList(&f.Labels, "list", commaSeparated), "labels", "l", "labels, with commas between")
	flags.Var(optional(&f.Points, "n", strconv.Atoi), "points", "an estimate of its size")
	flags.Var(optional(&f.Parent, "id", asText), "parent", "the epic or issue that it is part of")
	flags.Var(optionalList(&f.DependsOn, "ids", commaSeparated), "depends-on", "the issues that it waits for")
	flags.Var(optionalList(&f.Blocks, "ids", commaSeparated), "blocks", "the issues that wait for it")
	flags.Var(optionalList(&f.Touches, "pattern", workspace.SplitPatterns), "touches",
		"files that it will change, which are locked when it is started")
	flags.Var(optional(&f.Sprint, "name", asText), "sprint", "the sprint")
	flags.Var(optional(&f.DeferUntil, "date", parseDateOrNone), "defer",
		"hide it until a day, such as 2027-01-31, monday or +2w")
	flags.Var(optional(&f.Due, "date", parseDateOrNone), "due", "the day it is due")
	flags.Var(optional(&f.Minor, "bool", strconv.ParseBool), "minor", "mark it as small; it is reviewed all the same")
	flags.Lookup("minor").NoOptDefVal = "true"
	aliasFlags(cmd, map[string][]string{
		"labels":           {"label", "tag", "tags"},
		"description":      {"desc", "body", "notes", "context"},
		"description-file": {"body-file"},
		"parent":           {"epic"},
		"depends-on":       {"deps", "blocked-by"},
		"acceptance":       {"acceptance-criteria"},
		"type":             {"issue-type"},
		"points":           {"estimate"},
	})
}

// parseDateOrNone reads a day. An empty text, as in `--due ""`, removes the date.
func parseDateOrNone(s string) (todo.Date, error) {
	if s == "" {
		return "", nil
	}
	return todo.ParseDate(s, time.Now())
}

// read fetches the texts that come from stdin or from files.
func (f *fieldFlags) read(ctx context.Context, a *app) (err error) {
	f.Description, err = a.textOrFile(ctx, "description", f.Description, f.descriptionFile)
	if err != nil {
		return err
	}
	f.Acceptance, err = a.textOrFile(ctx, "acceptance", f.Acceptance, f.acceptanceFile)
	if err != nil {
		return err
	}
	return a.resolveTexts(ctx, f.Title, f.Goal)
}

// textOrFile reads a pair of flags such as --description and --description-file. It returns nil if neither
// was given.
func (a *app) textOrFile(ctx context.Context, flag string, given *string, file string) (*string, error) {
	switch {
	case given != nil && file != "":
		return nil, fault.New(fault.Usage, "give --%s or --%[1]s-file, not both", flag)
	case given != nil:
		content, _, err := a.resolveText(ctx, *given)
		return &content, err
	case file != "":
		content, err := a.readFile(ctx, file)
		return &content, err
	default:
		return nil, nil
	}
}

// clear empties a field by name.
func (f *fieldFlags) clear(name string) error {
	switch strings.ToLower(name) {
	case "description":
		f.Description = new("")
	case "acceptance":
		f.Acceptance = new("")
	case "goal":
		f.Goal = new("")
	case "labels":
		f.Labels = new([]string)
	case "parent":
		f.Parent = new("")
	case "depends-on":
		f.DependsOn = new([]string)
	case "touches":
		f.Touches = new([]string)
	case "sprint":
		f.Sprint = new("")
	case "defer":
		f.DeferUntil = new(todo.Date)
	case "due":
		f.Due = new(todo.Date)
	default:
		return fault.New(fault.Usage, "cannot clear %q", name).
			WithHint("use one of: description, acceptance, goal, labels, parent, depends-on, touches, sprint, defer, due")
	}
	return nil
}
