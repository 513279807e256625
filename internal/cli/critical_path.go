package cli

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) criticalPathCommand() *cobra.Command {
	var limit int
	var mermaid bool
	cmd := &cobra.Command{
		Use: "critical-path", Short: "Show the longest chain of unfinished work, and what unblocks the most",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			outlook, err := p.Dependencies().CriticalPath(ctx)
			if err != nil {
				return err
			}
			if !mermaid {
				return emit(a, outlook, func(p *page) { p.outlook(outlook, limit) })
			}
			graph := drawMermaid(outlook)
			return emit(a, map[string]string{"mermaid": graph}, func(p *page) { p.put(plain, graph) })
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 10, "the most to show in each list, or 0 for all")
	cmd.Flags().Var(value{"format", func(s string) error {
		if mermaid = strings.EqualFold(s, "mermaid"); mermaid {
			return nil
		}
		return a.formatValue().Set(s)
	}}, "format", "text, json, or mermaid to draw the graph")
	return cmd
}

func (p *page) outlook(o coord.Outlook, limit int) {
	if len(o.CriticalPath) == 0 {
		p.line("No work is unfinished")
		return
	}
	issues, unblocks := map[todo.ID]*todo.Issue{}, map[todo.ID]cell{}
	for _, issue := range o.Unfinished {
		issues[issue.ID] = issue
	}
	bottlenecks := make([]todo.ID, len(o.Bottlenecks))
	for n, b := range o.Bottlenecks {
		bottlenecks[n], unblocks[b.ID] = b.ID, cell{fmt.Sprint("unblocks ", b.Unblocks), faint}
	}
	list := func(title string, ids []todo.ID) {
		if len(ids) == 0 {
			return
		}
		shown, rest := first(ids, limit)
		rows := make([][]cell, len(shown))
		for n, id := range shown {
			rows[n] = append(issueRow(issues[id]), unblocks[id])
		}
		p.heading("%s", title)
		if p.table("  ", rows); rest > 0 {
			p.toned(faint, "  %s", andMore(rest))
		}
	}
	list(fmt.Sprintf("Critical path: %s, weighing %d", text.Count(len(o.CriticalPath), "issue"), o.Weight), o.CriticalPath)
	list("Can start now", o.ReadyToStart)
	list("Unblocks the most", bottlenecks)
}

// drawMermaid draws the unfinished issues that wait or are waited for, with an
// arrow from each to what it unblocks.
func drawMermaid(o coord.Outlook) string {
	unfinished, drawn, step := map[todo.ID]bool{}, map[todo.ID]bool{}, map[todo.ID]int{}
	for _, issue := range o.Unfinished {
		unfinished[issue.ID] = true
	}
	for n, id := range o.CriticalPath {
		drawn[id], step[id] = true, n+1
	}
	var nodes, arrows strings.Builder
	for _, issue := range o.Unfinished {
		for _, id := range issue.DependsOn {
			arrow := "-->"
			if step[id] > 0 && step[issue.ID] == step[id]+1 {
				arrow = "==>"
			}
			if unfinished[id] {
				drawn[id], drawn[issue.ID] = true, true
				fmt.Fprintf(&arrows, "  td_%s %s td_%s\n", id.Digits(), arrow, issue.ID.Digits())
			}
		}
	}
	for _, issue := range o.Unfinished {
		class := ""
		if step[issue.ID] > 0 {
			class = ":::critical"
		}
		if drawn[issue.ID] {
			fmt.Fprintf(&nodes, "  td_%s[\"%s %s\"]%s\n", issue.ID.Digits(), issue.ID, mermaidText(issue.Title), class)
		}
	}
	return "graph TD\n" + nodes.String() + arrows.String() + "  classDef critical stroke-width:3px\n"
}

// mermaidText writes as character codes whatever Mermaid could read as syntax,
// HTML or Markdown.
func mermaidText(title string) string {
	var label strings.Builder
	for _, r := range text.Clip(text.Line(title), 80) {
		if r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" .,-'/?!", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
