package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
)

func (s *submission) writeFiles(doc *document) {
	var added, deleted int
	for _, f := range s.diff.Files {
		added, deleted = added+f.Additions, deleted+f.Deletions
	}
	if len(s.diff.Files) > 0 {
		doc.heading("FILES", green.f("+%d", added), red.f(" -%d", deleted))
	} else if len(s.Files) > 0 {
		doc.heading("FILES")
		for _, link := range s.Files {
			doc.add(plain.on(link.Path))
		}
	}
	for _, f := range s.diff.Files {
		name := line{plain.on(f.Path)}
		if f.RenamedFrom != "" {
			name = append(name, faint.on(" ← "+f.RenamedFrom))
		}
		doc.add(spread(name, line{green.f("+%d", f.Additions), red.f(" -%d", f.Deletions)}, doc.width)...)
	}
}

// writeDiff numbers and colours a patch. Long lines are folded and never cut, so
// that all that is approved can be read.
func (s *submission) writeDiff(doc *document) {
	switch {
	case s.noDiff != nil:
		doc.wrap(nil, faint.on("No diff: "+s.noDiff.Error()))
	case s.diff.Patch == "":
		doc.add(faint.on("The submitted commit changes nothing."))
	}
	number, inHunk := 0, false
	for row := range strings.Lines(s.diff.Patch) {
		switch row = strings.TrimSuffix(row, "\n"); {
		case strings.HasPrefix(row, "diff "):
			doc.heading(fileNamedBy(row))
			inHunk = false
		case strings.HasPrefix(row, "@@"):
			_, after, _ := strings.Cut(row, "+")
			_, _ = fmt.Sscanf(after, "%d", &number)
			doc.add(gap(numberWidth), cyan.on(expandTabs(row)))
			inHunk = true
		case inHunk:
			number = writeChange(doc, row, number)
		case !strings.HasPrefix(row, "index ") && !strings.HasPrefix(row, "--- ") && !strings.HasPrefix(row, "+++ "):
			doc.wrap(line{gap(numberWidth)}, faint.on(row))
		}
	}
}

// fileNamedBy shortens the header of a file that kept its name.
func fileNamedBy(header string) string {
	names := strings.TrimPrefix(header, "diff --git ")
	if name := strings.TrimPrefix(names[:len(names)/2], "a/"); names == "a/"+name+" b/"+name {
		return name
	}
	return names
}

const numberWidth = 6

// writeChange writes a line of a hunk, and returns the new file's next line number.
func writeChange(doc *document, row string, number int) int {
	mark, code := row[:min(1, len(row))], row[min(1, len(row)):]
	colour, gutter := map[string]ink{"+": green, "-": red, `\`: faint}[mark], gap(numberWidth)
	if mark != "-" && mark != `\` {
		gutter, number = faint.f("%*d ", numberWidth-1, number), number+1
	}
	code = expandTabs(text.Safe(code))
	if room := max(2, doc.width-numberWidth-1); len(code) > room {
		code = ansi.Hardwrap(code, room, true)
	}
	for part := range strings.SplitSeq(code, "\n") {
		doc.add(gutter, colour.on(mark+part))
		gutter = faint.f("%*s ", numberWidth-1, "↪")
	}
	return number
}
