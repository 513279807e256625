package tui

import (
	"context"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// importPlan asks for a file, shows what a dry run finds in it, and imports it if the user agrees.
func (m *model) importPlan() {
	path := newShortField("File", "", "a Markdown plan, or another tool's backlog")
	var found coord.Imported
	var request coord.Import
	f := &form{title: "Import", verb: "preview", fields: []field{path}}
	f.action = func() action {
		request.Path = strings.TrimSpace(path.value())
		return action{"Reading the file", func(ctx context.Context) (_ string, err error) {
			if request.Path == "" {
				return "", fault.New(fault.InvalidInput, "name a file, such as PLAN.md")
			}
			found, err = m.project.Archives().Import(ctx, coord.Import{Path: request.Path, DryRun: true})
			return "Read " + request.Path, err
		}}
	}
	f.onSaved = func() { m.confirmImport(request, found) }
	m.openDialog(f)
}

func (m *model) confirmImport(request coord.Import, found coord.Imported) {
	run := action{"Importing " + request.Path, func(ctx context.Context) (string, error) {
		_, err := m.project.Archives().Import(ctx, request)
		return "Imported " + request.Path, err
	}}
	title := fmt.Sprintf("Import %s (%s)?", request.Path, found.Format)
	question := newQuestion(title, "", func() tea.Cmd { return m.perform(run, nil) })
	question.setContent(func(doc *document) {
		for _, count := range found.Counts {
			counts := fmt.Sprintf("%d new, %d already here, %d skipped", count.Imported, count.Present, count.Skipped)
			doc.add(bold.text(asWords(count.Kind)+": "), plain.text(counts))
		}
		writeRemarks(doc, "Skipped", found.Skipped)
		writeRemarks(doc, "Changed", found.Adjusted)
		doc.separate()
		writePlan(doc, found.Tree, 0)
	})
	m.openDialog(question)
}

func writeRemarks(doc *document, what string, remarks []coord.ImportRemark) {
	for _, remark := range remarks {
		doc.wrap(line{yellow.textf("%s %d: ", what, len(remark.Records))}, plain.text(remark.Reason))
	}
}

func writePlan(doc *document, items []coord.ImportedIssue, depth int) {
	for _, item := range items {
		title := plain.text(text.Line(item.Title))
		if !item.New {
			title = faint.text(title.text + " (already here)")
		}
		doc.add(spaces(2*depth), prioritySpan(item.Priority), spaces(1), title)
		writePlan(doc, item.Children, depth+1)
	}
}
