package importer

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

var (
	// sectionMarker matches the comments that Backlog.md puts around a section, such as <!-- AC:BEGIN -->.
	sectionMarker = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^<!-- *[A-Z_:]+:(BEGIN|END) *-->$`)
	})
	// criterionNumber matches the #1 in "- [ ] #1 It works", which here would be read as the number of an issue.
	criterionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(- \[.\] )#\d+ `) })
	// backlogComment matches a comment: its fields, and then its text between two lines of dashes.
	backlogComment = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?ms)((?:^\w+:[^\n]*\n)+)---\n(.*?)\n---$`)
	})
)

// taskSection is a heading of a task's file, and the text under it.
type taskSection struct {
	heading string
	lines   []string
}

// sectionsOf cuts a task's file at its headings. One that is between markers, or in code, is part of the text.
func sectionsOf(body string) []*taskSection {
	sections := []*taskSection{{}}
	var marked, fenced bool
	for line := range strings.SplitSeq(body, "\n") {
		marker := sectionMarker().FindStringSubmatch(strings.TrimSpace(line))
		heading, isHeading := strings.CutPrefix(line, "## ")
		switch {
		case marker != nil:
			marked, fenced = marker[1] == "BEGIN", false
		case isHeading && !marked && !fenced:
			sections = append(sections, &taskSection{heading: strings.TrimSpace(heading)})
		default:
			fenced = fenced != strings.HasPrefix(line, "```")
			last := sections[len(sections)-1]
			last.lines = append(last.lines, strings.TrimRight(line, " \t"))
		}
	}
	return sections
}

// readSections reads the body of a task's file. The status must be set first.
func (b *backlogReader) readSections(d *draft, body string) {
	issue := &d.Issue
	for _, section := range sectionsOf(body) {
		content := strings.TrimSpace(strings.Join(section.lines, "\n"))
		if content == "" {
			continue
		}
		switch strings.TrimSuffix(strings.ToLower(section.heading), " (optional)") {
		case "", "description":
			issue.Description = paragraphs(issue.Description, content)
		case "acceptance criteria":
			issue.Acceptance = paragraphs(issue.Acceptance, unnumbered(content))
		case "definition of done":
			issue.Acceptance = paragraphs(issue.Acceptance, "Definition of done:\n"+unnumbered(content))
		case "implementation plan":
			d.addField("plan", journal.Decision, content)
		case "implementation notes":
			d.addField("notes", journal.Progress, content)
		case "final summary":
			d.addField("summary", journal.Result, content)
			if issue.Status == todo.Closed {
				issue.Outcome = content
			}
		case "comments":
			b.readComments(d, content)
		default:
			issue.Description = paragraphs(issue.Description, "## "+section.heading, content)
		}
	}
}

func unnumbered(criteria string) string { return criterionNumber().ReplaceAllString(criteria, "$1") }

func (b *backlogReader) readComments(d *draft, content string) {
	comments := backlogComment().FindAllStringSubmatch(content, -1)
	if len(comments) == 0 {
		d.addField("comments", journal.Comment, content)
	}
	for _, comment := range comments {
		fields, _ := readFrontMatter(comment[1]) // Without them, the text is still worth having.
		entry := journal.Entry{
			Type: journal.Comment, Text: strings.TrimSpace(comment[2]),
			Session: session.ID(strings.TrimPrefix(fields.word("author"), "@")), At: b.time(d.name(), fields, "created"),
		}
		entry.Origin = "comment:" + digest(fmt.Sprint(entry.At.Unix(), entry.Session, entry.Text))
		d.addEntry(Comments, entry)
	}
}
