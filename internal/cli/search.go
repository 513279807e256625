package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func (a *app) searchCommand() *cobra.Command {
	var req coord.Search
	var scores, everywhere bool
	cmd := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find issues by their text, timelines and comments",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			scope, err := a.openSearchable(everywhere)
			if err != nil {
				return err
			}
			req.Text = strings.Join(args, " ")
			hits, err := scope.Search(cmd.Context(), req)
			if err != nil {
				return err
			}
			return a.emitHits(hits, scores)
		},
	}
	flags := cmd.Flags()
	flags.VarP(parsedList(&req.Statuses, "list", todo.ParseStatus), "status", "s", "with any of these statuses")
	flags.VarP(searchTypes(&req), "type", "t",
		"of these issue types; or only in entries of these types, such as decision")
	flags.VarP(parsedList(&req.Priorities, "list", todo.ParsePriority), "priority", "p", "with any of these priorities")
	flags.VarP(parsedList(&req.Labels, "list", verbatim[string]), "labels", "l", "with all of these labels")
	flags.BoolVar(&scores, "show-score", false, "show each issue's score")
	limitFlag(cmd, &req.Limit)
	allProjectsFlag(cmd, &everywhere)
	aliasFlags(cmd, map[string][]string{"labels": {"label", "tag", "tags"}, "type": {"event-type"}})
	return cmd
}

// searchTypes is the value of td search's --type. It takes types of issues and types of entries together,
// since no name is in both.
func searchTypes(req *coord.Search) flagValue {
	return flagValue{"list", func(s string) error {
		for _, word := range commaSeparated(s) {
			if issueType, err := todo.ParseType(word); err == nil {
				req.Types = append(req.Types, issueType)
				continue
			}
			entryType, err := journal.ParseType(word)
			if err != nil {
				return fault.New(fault.InvalidInput, "unknown type %q", text.Clip(word, 40)).WithHint(
					"use an issue's type (%s) or an entry's, such as decision or comment",
					text.Join(todo.Types(), ", "))
			}
			req.EntryTypes = append(req.EntryTypes, entryType)
		}
		return nil
	}}
}

func (a *app) emitHits(hits coord.Hits, scores bool) error {
	if hits.More && a.wantsJSON() {
		a.warn(andMoreUncounted)
	}
	return emit(a, hits.Best, func(p *page) {
		p.hits(hits.Best, scores)
		if len(hits.Best) == 0 {
			p.line("No issues match")
		} else if hits.More {
			p.styledLine(faint, andMoreUncounted)
		}
	})
}

// hits prints a row for each issue. Under it goes the text that matched, unless that is the title or the id.
func (p *page) hits(hits []coord.Hit, scores bool) {
	rows := make([][]cell, len(hits))
	for n, hit := range hits {
		if scores {
			rows[n] = []cell{{strconv.Itoa(hit.Score), faint}}
		}
		rows[n] = append(rows[n], issueRow(&hit.Issue)...)
		rows[n] = append(rows[n], cell{hit.Project, faint})
	}
	for n, line := range p.tableLines("", rows) {
		p.out.WriteString(line)
		hit := hits[n]
		if hit.MatchField == query.InTitle || hit.MatchField == query.InID {
			continue
		}
		where := cmp.Or(string(hit.EntryType), string(hit.MatchField))
		p.table("    ", [][]cell{{{where + ":", faint}, {hit.Snippet, plain}}})
	}
}
