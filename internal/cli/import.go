package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) importCommand() *cobra.Command {
	var req coord.Import
	cmd := &cobra.Command{
		Use:   "import [PATH]",
		Short: "Bring in a Markdown plan, or the backlog of another tool",
		Long: "Bring in a plan, or the history kept by another tool. The content shows the format: a Markdown\n" +
			"plan, spec-kit's tasks.md, Task Master's tasks.json, a Backlog.md directory, marcus/td's database\n" +
			"or export, beads' issues.jsonl, Task Journal's event log, the JSON of `gh issue list`, or Tandem's\n" +
			"own export. PATH may be - for stdin. With no PATH, list what there is to import.\n\n" +
			"In a plan, headings become epics and checkboxes issues. The text under one is its description,\n" +
			"but for lines that start with Priority:, Depends:, Acceptance:, Touches:, Type:, Labels: or Id:.\n\n" +
			"An import is all or nothing, adds only what is new, and never replaces an issue.",
		Example: "  td import PLAN.md --dry-run\n" +
			"  td import .todos/issues.db\n" +
			"  gh issue list --state all --json number,title,body,state | td import -",
		Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if len(args) == 0 {
				return a.emitImportable(project.Archives().Find())
			}
			req.Path = args[0]
			if req.Path == "-" {
				req.Path, req.Text = "stdin", a.Stdin
			}
			// Go lets the heap grow to twice what is in use. For 100,000 issues that would be over 500 MB. The limit is
			// soft: it only makes the collector run sooner.
			const softLimit = 400 << 20
			debug.SetMemoryLimit(min(softLimit, debug.SetMemoryLimit(-1)))
			setStep, stop := a.progress()
			req.Progress = setStep
			imported, err := project.Archives().Import(ctx, req)
			stop()
			if err != nil {
				return err
			}
			return emit(a, imported, func(p *page) { p.imported(imported) })
		}),
	}
	cmd.Flags().BoolVar(&req.DryRun, "dry-run", false, "report what would be imported, and store nothing")
	cmd.Flags().BoolVar(&req.AsNew, "as-new", false, "take a plan for a new one, however like an earlier one it is")
	return cmd
}

// progress prints the latest step on stderr every two seconds, until stop is called. A short import thus prints
// nothing, and a long one does not look like a hang.
func (a *app) progress() (setStep func(string), stop func()) {
	var latest atomic.Pointer[string]
	began := time.Now()
	stopped := make(chan struct{})
	go func() {
		tick := time.Tick(2 * time.Second)
		for {
			select {
			case <-stopped:
				return
			case <-tick:
				if step := latest.Load(); step != nil {
					fmt.Fprintf(a.Stderr, "%4.0fs  %s\n", time.Since(began).Seconds(), text.Line(*step))
				}
			}
		}
	}()
	setStep = func(step string) { latest.Store(&step) }
	stop = func() { stopped <- struct{}{} } // The send waits for a line that is being printed.
	return setStep, stop
}

func (a *app) emitImportable(found []coord.Importable) error {
	return emit(a, found, func(p *page) {
		if len(found) == 0 {
			p.line("Found nothing that another tool keeps for this project. Name a file: td import PATH")
		}
		p.importable(found)
	})
}

// importable prints the command that would import each history that was found.
func (p *page) importable(found []coord.Importable) {
	if len(found) > 0 {
		p.heading("History that another tool keeps for this project, to bring in with:")
	}
	here, _ := os.Getwd() // If this fails, the paths stay absolute.
	for _, candidate := range found {
		path := candidate.Path
		if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		if strings.ContainsAny(path, " \t'\"$`&;|<>()*?[]#~") {
			path = text.ShellWord(path)
		}
		p.line("  td import %s   # %s", path, candidate.Format)
	}
}

func (p *page) imported(imported coord.Imported) {
	if imported.DryRun {
		p.line("WOULD IMPORT %s (%s); nothing was stored", imported.Path, imported.Format)
	} else {
		p.line("IMPORTED %s (%s)", imported.Path, imported.Format)
	}
	if imported.DryRun {
		p.treeTable(importedRows(imported.Tree))
	}
	rows := [][]cell{{{"", plain}, {"read", faint}, {"imported", faint}, {"already here", faint}, {"skipped", faint}}}
	for _, count := range imported.Counts {
		row := []cell{{spaced(count.Kind), plain}}
		for _, n := range []int{count.Read, count.Imported, count.Present, count.Skipped} {
			row = append(row, cell{strconv.Itoa(n), plain})
		}
		rows = append(rows, row)
	}
	if len(imported.Counts) > 0 {
		p.table("  ", rows)
	}
	p.remarks("Skipped:", imported.Skipped)
	p.remarks("Taken with a difference:", imported.Adjusted)
	if !imported.DryRun && len(imported.Tree) == 1 {
		p.line("See it with: td tree %s", imported.Tree[0].ID)
	}
}

// importedRows describes the items of a plan, and marks those that an earlier import made.
func importedRows(issues []coord.ImportedIssue) []treeRow {
	var rows []treeRow
	for _, i := range issues {
		cells := issueRow(&todo.Issue{ID: i.ID, Title: i.Title, Status: i.Status, Type: i.Type, Priority: i.Priority})
		note := after(i.DependsOn)
		if !i.New {
			note = strings.TrimSpace("(already here) " + note)
		}
		rows = append(rows, treeRow{cells: cells, note: note, children: importedRows(i.Children)})
	}
	return rows
}

// remarks prints the first few reasons why an import skipped or changed records, with some records of each.
func (p *page) remarks(heading string, remarks []coord.ImportRemark) {
	const reasonsShown, recordsShown = 20, 5
	if len(remarks) > 0 {
		p.heading("%s", heading)
	}
	for _, remark := range remarks[:min(reasonsShown, len(remarks))] {
		p.line("  %s", text.Line(remark.Reason))
		for _, record := range remark.Records[:min(recordsShown, len(remark.Records))] {
			p.styledLine(faint, "    %s", text.Clip(text.Line(record), 200))
		}
		if rest := len(remark.Records) - recordsShown; rest > 0 {
			p.styledLine(faint, "    … and %d more, which --json lists", rest)
		}
	}
	if rest := len(remarks) - reasonsShown; rest > 0 {
		p.line("  … and %d more reasons, which --json lists", rest)
	}
}
