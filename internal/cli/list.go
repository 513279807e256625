package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

const defaultLimit = 50

func (a *app) listCommand() *cobra.Command { return a.listCommandOf(nil) }

// listCommandOf makes a list command for issues of the given types, or of all types if there are none.
func (a *app) listCommandOf(types []todo.Type) *cobra.Command {
	f := coord.Filter{Types: types}
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List issues, by default those not closed or deferred",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			list, err := project.Issues().List(ctx, f)
			if err != nil {
				return err
			}
			inFull := a.format == "long" && !a.wantsJSON()
			if !inFull || list.Total == 0 {
				return a.emitListing(list, "No issues found")
			}
			if rest := list.Total - len(list.Issues); rest > 0 {
				a.warn(andMore(rest))
			}
			return emitEach(a, list.Issues, func(p *page, issue todo.Issue) { p.issue(&issue) })
		}),
	}
	declareFilter(cmd, &f)
	choiceFlag(cmd.Flags(), &a.format, "long", "long", "", "show each issue in full")
	ignoreFlags(cmd, "short", "include-approved", "no-pager")
	return cmd
}

// declareFilter declares the flags of td list, each of which fills in part of f.
func declareFilter(cmd *cobra.Command, f *coord.Filter) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.VarP(statusFilter(f), "status", "s", "with any of these statuses")
	flags.VarP(parsedList(&f.Types, "list", todo.ParseType), "type", "t", "of any of these types")
	flags.VarP(priorityFilter(f), "priority", "p", "with any of these priorities, or in a range such as <=P1")
	flags.VarP(parsedList(&f.Labels, "list", verbatim[string]), "labels", "l", "with all of these labels")
	flags.VarP(parsedList(&f.IDs, "ids", verbatim[string]), "id", "i", "these issues")
	flags.StringVar(&f.Parent, "parent", "", "the children of this `issue`, or with . of the focus")
	flags.StringVar(&f.Epic, "epic", "", "everything under this `issue`")
	flags.Var(parsed(&f.Implementer, "session", verbatim[session.ID]), "implementer",
		"last implemented by this session")
	flags.Var(parsed(&f.Reviewer, "session", verbatim[session.ID]), "reviewer", "last reviewed by this session")
	flags.BoolVarP(&f.Mine, "mine", "m", false, "those that you hold")
	flags.BoolVar(&f.Reviewable, "reviewable", false, "those that you may approve")
	choiceFlag(flags, &f.Statuses, []todo.Status{todo.Open}, "open", "o", "those that nobody has started")
	flags.BoolVarP(&f.All, "all", "a", false, "closed and deferred ones too")
	choiceFlag(flags, &f.Schedule, coord.Deferred, "deferred", "", "those put off beyond today")
	choiceFlag(flags, &f.Schedule, coord.Surfacing, "surfacing", "", "those whose deferral has ended")
	choiceFlag(flags, &f.Schedule, coord.Overdue, "overdue", "", "those past their due date")
	choiceFlag(flags, &f.Schedule, coord.DueSoon, "due-soon", "", "those due within three days")
	flags.VarP(queryFilter(f), "filter", "f", "matching this TDQ, closed and deferred ones too")
	flags.StringVarP(&f.Text, "search", "q", "", "with all of these `words` somewhere in them")
	rangeFlag(cmd, f, "points", "with points in a range: 3, >=5 or 1-5")
	rangeFlag(cmd, f, "created", "created in a range: DAY, after:DAY, before:DAY or DAY..DAY")
	rangeFlag(cmd, f, "updated", "last changed in such a range")
	rangeFlag(cmd, f, "closed", "closed in such a range")
	sortFlag(cmd, &f.Order)
	flags.BoolVarP(&f.Reverse, "reverse", "r", false, "reverse the order")
	limitFlag(cmd, &f.Limit)
	aliasFlags(cmd, map[string][]string{"labels": {"label", "tag", "tags"}, "status": {"state"}})
}

// statusFilter is the value of --status: a list of statuses, or "all" as another way to write --all.
func statusFilter(f *coord.Filter) flagValue {
	return flagValue{"list", func(s string) error {
		if strings.EqualFold(s, "all") {
			f.All = true
			return nil
		}
		return parsedList(&f.Statuses, "list", todo.ParseStatus).Set(s)
	}}
}

// priorityFilter is the value of --priority: a list of priorities, or a range such as <=P1.
func priorityFilter(f *coord.Filter) flagValue {
	return flagValue{"list", func(s string) error {
		if strings.ContainsAny(s, "<>") {
			return narrowToRange(f, "priority", s)
		}
		return parsedList(&f.Priorities, "list", todo.ParsePriority).Set(s)
	}}
}

// queryFilter is the value of --filter: a query that, as in td query, sees every issue.
func queryFilter(f *coord.Filter) flagValue {
	return flagValue{"query", func(s string) error {
		q, err := query.Parse(s)
		if err != nil {
			return err
		}
		f.Query = q.And(f.Query)
		f.All = true
		return nil
	}}
}

// rangeFlag declares a flag, named after a field of TDQ, that takes a range of that field.
func rangeFlag(cmd *cobra.Command, f *coord.Filter, field, usage string) {
	cmd.Flags().Var(flagValue{"range", func(s string) error { return narrowToRange(f, field, s) }}, field, usage)
}

// narrowToRange adds to a filter the condition that a field lies in a range, such as points in 1-5.
func narrowToRange(f *coord.Filter, field, bounds string) error {
	q, err := query.Within(field, bounds)
	if err != nil {
		return err
	}
	f.Query = f.Query.And(q)
	return nil
}

// fixedListCommand makes a command that lists the issues of one fixed filter.
func (a *app) fixedListCommand(use, short string, f coord.Filter) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			list, err := project.Issues().List(ctx, f)
			if err != nil {
				return err
			}
			return a.emitListing(list, "No issues found")
		}),
	}
	limitFlag(cmd, &f.Limit)
	return cmd
}

func (a *app) deletedCommand() *cobra.Command {
	return a.fixedListCommand("deleted", "List the deleted issues", coord.Filter{Deleted: true})
}
