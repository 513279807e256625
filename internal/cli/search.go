package cli

import (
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
		Use: "search TEXT", Short: "Find issues by their text, timelines and comments", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			scope, err := a.scope(everywhere)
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
	flags.VarP(searchTypes(&req), "type", "t", "of these issue types; or only in entries of these types, such as decision")
	flags.VarP(parsedList(&req.Priorities, "list", todo.ParsePriority), "priority", "p", "with any of these priorities")
	flags.VarP(parsedList(&req.Labels, "list", verbatim[string]), "labels", "l", "with all of these labels")
	flags.BoolVar(&scores, "show-score", false, "show each issue's score")
	limitFlag(cmd, &req.Limit)
	allProjectsFlag(cmd, &everywhere)
	spellings(cmd, map[string][]string{"labels": {"label", "tag", "tags"}, "type": {"event-type"}})
	return cmd
}

// searchTypes takes the types of issues and of entries, which share no name.
func searchTypes(req *coord.Search) value {
	return parsedList(new([]string), "list", func(word string) (string, error) {
		if kind, err := todo.ParseType(word); err == nil {
			req.Types = append(req.Types, kind)
		} else if kind, err := journal.ParseType(word); err == nil {
			req.EntryTypes = append(req.EntryTypes, kind)
		} else {
			return "", fault.New(fault.InvalidInput, "unknown type %q", text.Clip(word, 40)).
				WithHint("use an issue's type (%s) or an entry's, such as decision or comment", text.Join(todo.Types(), ", "))
		}
		return word, nil
	})
}

func (a *app) emitHits(hits coord.Hits, scores bool) error {
	const more = "and more (all of them: --limit 0)"
	if hits.More && a.wantsJSON() {
		a.warn(more)
	}
	return emit(a, hits.Best, func(p *page) {
		if p.hits(hits.Best, scores); len(hits.Best) == 0 {
			p.line("No issues match")
		} else if hits.More {
			p.toned(faint, more)
		}
	})
}

// hits prints a row for each issue and under it, unless the row shows it, the match.
func (p *page) hits(hits []coord.Hit, scores bool) {
	rows := make([][]cell, len(hits))
	for n := range hits {
		if rows[n] = issueRow(&hits[n].Issue); scores {
			rows[n] = append([]cell{{strconv.Itoa(hits[n].Score), faint}}, rows[n]...)
		}
		rows[n] = append(rows[n], cell{hits[n].Project, faint})
	}
	for n, line := range p.tableLines("", rows) {
		p.out.WriteString(line)
		if hit := hits[n]; hit.MatchField != query.InTitle && hit.MatchField != query.InID {
			where := string(hit.MatchField)
			if hit.EntryType != "" {
				where = string(hit.EntryType)
			}
			p.table("    ", [][]cell{{{where + ":", faint}, {hit.Snippet, plain}}})
		}
	}
}

// tableLines is a table as lines, each with its line end, for callers that put
// something between rows that are aligned with each other.
func (p *page) tableLines(indent string, rows [][]cell) []string {
	scratch := &page{width: p.width, colour: p.colour}
	scratch.table(indent, rows)
	return strings.SplitAfter(scratch.out.String(), "\n")[:len(rows)]
}
