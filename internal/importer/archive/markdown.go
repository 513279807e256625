package archive

import (
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// WriteMarkdown writes the issues and notes for people to read, leaving out the
// deleted ones. It cannot be imported.
func (a *Archive) WriteMarkdown(w io.Writer) error {
	return write(w, a, true, each(a.Issues, func(r *Record) ([]byte, error) { return render(r, true) }))
}

func writeMarkdown(out io.Writer, rest *Archive, issues iter.Seq2[[]byte, error]) error {
	fmt.Fprintln(out, "# Issues")
	for issue, err := range issues {
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s", issue)
	}
	heading := "\n# Notes\n"
	for _, note := range rest.Notes {
		if note.DeletedAt.IsZero() {
			fmt.Fprintf(out, "%s\n## %s\n\n%s\n", heading, text.Line(note.Title), quoted(note.Content))
			heading = ""
		}
	}
	return nil
}

func (r *Record) writeMarkdown(out io.Writer) {
	issue := &r.Issue
	fmt.Fprintf(out, "\n## %s: %s\n\n", issue.ID, text.Line(issue.Title))
	writeField(out, "Status", string(issue.Status))
	writeField(out, "Type", string(issue.Type))
	writeField(out, "Priority", string(issue.Priority))
	if issue.Points > 0 {
		writeField(out, "Points", strconv.Itoa(issue.Points))
	}
	writeField(out, "Labels", text.Join(issue.Labels, ", "))
	writeField(out, "Parent", string(issue.Parent))
	writeField(out, "Depends on", text.Join(issue.DependsOn, ", "))
	writeField(out, "Due", string(issue.Due))
	writeField(out, "Also known as", text.Join(issue.Aliases, ", "))
	writeField(out, "References", text.Join(issue.External, ", "))

	writeSection(out, "Goal", issue.Goal)
	writeSection(out, "Description", issue.Description)
	writeSection(out, "Acceptance", issue.Acceptance)
	writeSection(out, "Outcome", issue.Outcome)

	if len(r.Files) > 0 {
		fmt.Fprint(out, "\n### Files\n\n")
	}
	for _, file := range r.Files {
		fmt.Fprintf(out, "- %s (%s)\n", text.Line(file.Path), file.Role)
	}
	if len(r.Entries) > 0 {
		fmt.Fprint(out, "\n### Timeline\n\n")
	}
	for n := range r.Entries {
		writeEntry(out, &r.Entries[n])
	}
}

func writeField(out io.Writer, name, value string) {
	if value != "" {
		fmt.Fprintf(out, "- %s: %s\n", name, text.Line(value))
	}
}

func writeSection(out io.Writer, heading, body string) {
	if body != "" {
		fmt.Fprintf(out, "\n### %s\n\n%s\n", heading, quoted(body))
	}
}

func writeEntry(out io.Writer, entry *journal.Entry) {
	when := entry.At.UTC().Format("2006-01-02 15:04Z")
	words := strings.ReplaceAll(text.Safe(entry.Text), "\n", "\n  ")
	line := fmt.Sprintf("- %s %s [%s] %s", when, text.Line(string(entry.Session)), text.Line(entryLabel(entry)), words)
	fmt.Fprintln(out, strings.TrimSpace(line))
	writeItems(out, "Done", entry.Handoff.Done)
	writeItems(out, "Remaining", entry.Handoff.Remaining)
	writeItems(out, "Decision", entry.Handoff.Decisions)
	writeItems(out, "Uncertain", entry.Handoff.Uncertain)
}

// entryLabel says what sort of entry this is, and whether it still stands.
func entryLabel(entry *journal.Entry) string {
	kind := string(entry.Type)
	switch {
	case entry.ReplacedBy != "":
		return kind + ", replaced by " + string(entry.ReplacedBy)
	case entry.Dismissed:
		return kind + ", dismissed"
	case entry.Suggested:
		return kind + ", unconfirmed"
	case entry.Verdict.Decision != "":
		return string(entry.Verdict.Decision)
	default:
		return kind
	}
}

func writeItems(out io.Writer, name string, items []string) {
	for _, item := range items {
		fmt.Fprintf(out, "  - %s: %s\n", name, text.Line(item))
	}
}

// quoted sets text in a block quote, so that its headings and open code fences
// end with it.
func quoted(s string) string {
	return "> " + strings.ReplaceAll(text.Safe(strings.TrimSpace(s)), "\n", "\n> ")
}
