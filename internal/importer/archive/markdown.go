package archive

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// WriteMarkdown writes the issues and notes for people to read, leaving out the
// deleted ones. It cannot be imported.
func (a *Archive) WriteMarkdown(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "# Issues")
	for _, record := range a.Issues {
		if !record.Issue.Deleted() {
			record.writeMarkdown(out)
		}
	}
	heading := "\n# Notes\n"
	for _, note := range a.Notes {
		if note.DeletedAt.IsZero() {
			fmt.Fprintf(out, "%s\n## %s\n\n%s\n", heading, text.Line(note.Title), quoted(note.Content))
			heading = ""
		}
	}
	return out.Flush()
}

func (r *Record) writeMarkdown(out io.Writer) {
	issue := &r.Issue
	fmt.Fprintf(out, "\n## %s: %s\n\n", issue.ID, text.Line(issue.Title))
	points := ""
	if issue.Points > 0 {
		points = strconv.Itoa(issue.Points)
	}
	for _, field := range [][2]string{
		{"Status", string(issue.Status)}, {"Type", string(issue.Type)}, {"Priority", string(issue.Priority)},
		{"Points", points}, {"Labels", text.Join(issue.Labels, ", ")}, {"Parent", string(issue.Parent)},
		{"Depends on", text.Join(issue.DependsOn, ", ")}, {"Due", string(issue.Due)},
		{"Also known as", text.Join(issue.Aliases, ", ")}, {"References", text.Join(issue.External, ", ")},
	} {
		if field[1] != "" {
			fmt.Fprintf(out, "- %s: %s\n", field[0], text.Line(field[1]))
		}
	}
	for _, section := range [][2]string{
		{"Goal", issue.Goal}, {"Description", issue.Description}, {"Acceptance", issue.Acceptance}, {"Outcome", issue.Outcome},
	} {
		if section[1] != "" {
			fmt.Fprintf(out, "\n### %s\n\n%s\n", section[0], quoted(section[1]))
		}
	}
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

func writeEntry(out io.Writer, entry *journal.Entry) {
	kind := string(entry.Type)
	switch {
	case entry.ReplacedBy != "":
		kind += ", replaced by " + string(entry.ReplacedBy)
	case entry.Dismissed:
		kind += ", dismissed"
	case entry.Suggested:
		kind += ", unconfirmed"
	case entry.Verdict.Decision != "":
		kind = string(entry.Verdict.Decision)
	}
	line := fmt.Sprintf("- %s %s [%s] %s", entry.At.UTC().Format("2006-01-02 15:04Z"), text.Line(string(entry.Session)),
		text.Line(kind), strings.ReplaceAll(text.Safe(entry.Text), "\n", "\n  "))
	fmt.Fprintln(out, strings.TrimSpace(line))
	handoff := entry.Handoff
	for _, section := range []struct {
		name  string
		items []string
	}{{"Done", handoff.Done}, {"Remaining", handoff.Remaining}, {"Decision", handoff.Decisions}, {"Uncertain", handoff.Uncertain}} {
		for _, item := range section.items {
			fmt.Fprintf(out, "  - %s: %s\n", section.name, text.Line(item))
		}
	}
}

// quoted sets text in a block quote, so that its headings and open code fences
// end with it.
func quoted(s string) string {
	return "> " + strings.ReplaceAll(text.Safe(strings.TrimSpace(s)), "\n", "\n> ")
}
