package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func (a *app) queryCommand() *cobra.Command {
	f := coord.Filter{All: true}
	var output queryOutput
	var explain, fields, examples bool
	run := a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
		list, err := project.Issues().List(ctx, f)
		if err != nil {
			return err
		}
		return a.emitMatches(list, output)
	})
	cmd := &cobra.Command{
		Use:   "query [QUERY]",
		Short: "Find issues with TDQ, the query language",
		Args:  cobra.ArbitraryArgs,
		Example: "  td query 'status = in_progress AND priority <= P1'\n" +
			"  td query 'labels = auth sort:-updated' -o ids",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if fields {
				return a.emitVocabulary()
			}
			if examples {
				return emit(a, tdq.Examples(), func(p *page) { p.terms(tdq.Examples()) })
			}
			f.Query, err = query.Parse(strings.Join(args, " "))
			if err != nil {
				return err
			}
			if explain {
				return a.emitExplanation(f.Query)
			}
			return run(cmd, args)
		},
	}
	flags := cmd.Flags()
	flags.VarP(parsed(&output, "form", a.parseQueryOutput), "output", "o", "table (the default), json, ids or count")
	limitFlag(cmd, &f.Limit)
	sortFlag(cmd, &f.Order)
	flags.BoolVar(&explain, "explain", false, "show how the query is read, without running it")
	flags.BoolVar(&fields, "fields", false, "list the fields and functions")
	flags.BoolVar(&examples, "examples", false, "show some queries")
	flags.Int("max-scan", 0, "") // marcus/td stops after this many issues. Here it has no effect.
	hideFlags(flags, "max-scan")
	return cmd
}

// queryOutput is a value of td query's --output that prints less than whole issues. It is empty for table and
// json.
type queryOutput string

const (
	onlyIDs   queryOutput = "ids"
	onlyCount queryOutput = "count"
)

func (a *app) parseQueryOutput(word string) (queryOutput, error) {
	output := queryOutput(strings.ToLower(word))
	switch output {
	case "json", "table":
		a.format = string(output)
		return "", nil
	case onlyIDs, onlyCount:
		return output, nil
	default:
		return "", fault.New(fault.Usage, "unknown output %q", word).WithHint("use table, json, ids or count")
	}
}

func (a *app) emitMatches(list coord.Listing, output queryOutput) error {
	switch output {
	case onlyCount:
		return emit(a, list.Total, func(p *page) { p.line("%d", list.Total) })
	case onlyIDs:
		ids := make([]todo.ID, len(list.Issues))
		for n := range ids {
			ids[n] = list.Issues[n].ID
		}
		if rest := list.Total - len(ids); rest > 0 {
			a.warn(andMore(rest))
		}
		return emit(a, ids, func(p *page) {
			for _, id := range ids {
				p.line("%s", id)
			}
		})
	default:
		return a.emitListing(list, "No issues match")
	}
}

// emitExplanation prints how a query was understood, and what running it would read.
func (a *app) emitExplanation(q *query.Query) error {
	type explanation struct {
		Query string       `json:"query"`
		Reads []tdq.Source `json:"reads"`
	}
	issues := tdq.Source("issues that are not closed")
	if q.Admits(todo.Closed) {
		issues = "all issues"
	}
	e := explanation{q.String(), append([]tdq.Source{issues}, (*tdq.Query)(q).Reads()...)}
	return emit(a, e, func(p *page) {
		p.line("Query: %s", e.Query)
		p.line("Reads: %s", text.Join(e.Reads, ", "))
	})
}

// emitVocabulary prints the fields, functions, operators and values of TDQ.
func (a *app) emitVocabulary() error {
	type vocabulary struct {
		Fields    []tdq.Term `json:"fields"`
		Functions []tdq.Term `json:"functions"`
	}
	v := vocabulary{tdq.Fields(), tdq.Functions()}
	return emit(a, v, func(p *page) {
		p.heading("Fields")
		p.terms(v.Fields)
		p.heading("Functions")
		p.terms(v.Functions)
		p.heading("Operators")
		p.line("  =  !=  ~ (contains)  !~  <  <=  >  >=  IN (a, b)  AND  OR  NOT  sort:[-]FIELD")
		p.heading("Values")
		p.line("  @me  EMPTY  2027-01-31  today  this_week  last_month  -7d  +2w  -12h  \"any text\"")
	})
}

func (p *page) terms(terms []tdq.Term) {
	rows := make([][]cell, len(terms))
	for n, t := range terms {
		rows[n] = []cell{{t.Name, blue}, {t.About, plain}}
	}
	p.table("  ", rows)
}
