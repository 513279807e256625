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
		Use:   "critical-path",
		Short: "Show the longest chain of unfinished work, and what unblocks the most",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			outlook, err := project.Dependencies().CriticalPath(ctx)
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
	cmd.Flags().Var(flagValue{"format", func(s string) error {
		mermaid = strings.EqualFold(s, "mermaid")
		if mermaid {
			return nil
		}
		return a.formatValue().Set(s)
	}}, "format", "text, json, or mermaid to draw the graph")
	return cmd
}

// outlook prints the critical path, what can start now and what unblocks the most, each cut to limit.
func (p *page) outlook(o coord.Outlook, limit int) {
	if len(o.CriticalPath) == 0 {
		p.line("No work is unfinished")
		return
	}
	issues := map[todo.ID]*todo.Issue{}
	for _, issue := range o.Unfinished {
		issues[issue.ID] = issue
	}
	var bottlenecks []todo.ID
	unblocks := map[todo.ID]cell{}
	for _, b := range o.Bottlenecks {
		bottlenecks = append(bottlenecks, b.ID)
		unblocks[b.ID] = cell{fmt.Sprint("unblocks ", b.Unblocks), faint}
	}
	printList := func(title string, ids []todo.ID) {
		if len(ids) == 0 {
			return
		}
		shown, rest := cutToLimit(ids, limit)
		rows := make([][]cell, len(shown))
		for n, id := range shown {
			rows[n] = append(issueRow(issues[id]), unblocks[id])
		}
		p.heading("%s", title)
		p.table("  ", rows)
		if rest > 0 {
			p.styledLine(faint, "  %s", andMore(rest))
		}
	}
	length := text.Count(len(o.CriticalPath), "issue")
	printList(fmt.Sprintf("Critical path: %s, weighing %d", length, o.Weight), o.CriticalPath)
	printList("Can start now", o.ReadyToStart)
	printList("Unblocks the most", bottlenecks)
}

// drawMermaid draws the unfinished issues that wait or are waited for, with an arrow from each to what it
// unblocks. The critical path is drawn thick.
func drawMermaid(o coord.Outlook) string {
	unfinished := map[todo.ID]bool{}
	for _, issue := range o.Unfinished {
		unfinished[issue.ID] = true
	}
	drawn := map[todo.ID]bool{}
	step := map[todo.ID]int{} // An issue's place on the critical path, from 1; 0 if it is not on it.
	for n, id := range o.CriticalPath {
		drawn[id] = true
		step[id] = n + 1
	}
	var nodes, arrows strings.Builder
	for _, issue := range o.Unfinished {
		for _, id := range issue.DependsOn {
			if !unfinished[id] {
				continue
			}
			arrow := "-->"
			if step[id] > 0 && step[issue.ID] == step[id]+1 {
				arrow = "==>"
			}
			drawn[id] = true
			drawn[issue.ID] = true
			fmt.Fprintf(&arrows, "  td_%s %s td_%s\n", id.Digits(), arrow, issue.ID.Digits())
		}
	}
	for _, issue := range o.Unfinished {
		if !drawn[issue.ID] {
			continue
		}
		class := ""
		if step[issue.ID] > 0 {
			class = ":::critical"
		}
		fmt.Fprintf(&nodes, "  td_%s[\"%s %s\"]%s\n", issue.ID.Digits(), issue.ID, mermaidText(issue.Title), class)
	}
	return "graph TD\n" + nodes.String() + arrows.String() + "  classDef critical stroke-width:3px\n"
}

// mermaidText escapes a title, replacing with its character code anything that Mermaid could read as syntax, HTML
// or Markdown.
func mermaidText(title string) string {
	var label strings.Builder
	for _, r := range text.Clip(text.Line(title), 80) {
		isWordCharacter := r > unicode.MaxASCII || unicode.IsLetter(r) || unicode.IsDigit(r)
		if isWordCharacter || strings.ContainsRune(" .,-'/?!", r) {
			label.WriteRune(r)
		} else {
			fmt.Fprintf(&label, "#%d;", r)
		}
	}
	return label.String()
}
