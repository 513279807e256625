package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
)

// writeFiles lists the files that the diff changes or, if it changes none, those that are linked to the issue.
func (s *submission) writeFiles(doc *document) {
	if len(s.diff.Files) == 0 {
		s.writeLinkedFiles(doc)
		return
	}
	var added, deleted int
	for _, file := range s.diff.Files {
		added += file.Additions
		deleted += file.Deletions
	}
	doc.heading("FILES", lineCounts(added, deleted)...)
	for _, file := range s.diff.Files {
		name := line{plain.text(file.Path)}
		if file.RenamedFrom != "" {
			name = append(name, faint.text(" ← "+file.RenamedFrom))
		}
		doc.add(atBothEnds(name, lineCounts(file.Additions, file.Deletions), doc.width)...)
	}
}

func (s *submission) writeLinkedFiles(doc *document) {
	if len(s.Files) > 0 {
		doc.heading("FILES")
	}
	for _, link := range s.Files {
		doc.add(plain.text(link.Path))
	}
}

func lineCounts(added, deleted int) line {
	return line{green.textf("+%d", added), red.textf(" -%d", deleted)}
}

// lineNumberWidth is the width of the column of line numbers, with the space after it.
const lineNumberWidth = 6

// writeDiff numbers and colours a patch. Long lines are wrapped and never cut, so
// that the reviewer can read all that an approval would cover.
func (s *submission) writeDiff(doc *document) {
	switch {
	case s.diffErr != nil:
		doc.wrap(nil, faint.text("No diff: "+s.diffErr.Error()))
	case s.diff.Patch == "":
		doc.add(faint.text("The submitted commit changes nothing."))
	}
	lineNumber := 0
	inHunk := false
	for row := range strings.Lines(s.diff.Patch) {
		row = strings.TrimSuffix(row, "\n")
		switch {
		case strings.HasPrefix(row, "diff "):
			doc.heading(fileNamedBy(row))
			inHunk = false
		case strings.HasPrefix(row, "@@"):
			// In "@@ -9,2 +12,3 @@" the hunk starts at line 12 of the new file.
			_, newRange, _ := strings.Cut(row, "+")
			_, _ = fmt.Sscanf(newRange, "%d", &lineNumber)
			doc.add(spaces(lineNumberWidth), cyan.text(expandTabs(row)))
			inHunk = true
		case inHunk:
			lineNumber = writeHunkLine(doc, row, lineNumber)
		case !isRoutineHeader(row):
			doc.wrap(line{spaces(lineNumberWidth)}, faint.text(row))
		}
	}
}

// isRoutineHeader spots the lines above a hunk that tell a reviewer nothing, unlike "new file mode 100755".
func isRoutineHeader(row string) bool {
	startsRow := func(prefix string) bool { return strings.HasPrefix(row, prefix) }
	return slices.ContainsFunc([]string{"index ", "--- ", "+++ "}, startsRow)
}

// fileNamedBy shortens "diff --git a/x.go b/x.go" to "x.go". For a renamed file it keeps both names.
func fileNamedBy(header string) string {
	names := strings.TrimPrefix(header, "diff --git ")
	// A name may have spaces in it, but two equal names meet in the middle.
	name := strings.TrimPrefix(names[:len(names)/2], "a/")
	if names == "a/"+name+" b/"+name {
		return name
	}
	return names
}

// writeHunkLine writes a line of a hunk, and returns the new file's next line number.
func writeHunkLine(doc *document, row string, lineNumber int) int {
	var mark, code string
	if row != "" {
		mark, code = row[:1], row[1:]
	}
	const noNewlineMark = `\` // as in "\ No newline at end of file"
	colour := map[string]style{"+": green, "-": red, noNewlineMark: faint}[mark]

	number := spaces(lineNumberWidth)
	isInNewFile := mark != "-" && mark != noNewlineMark
	if isInNewFile {
		number = faint.textf("%*d ", lineNumberWidth-1, lineNumber)
		lineNumber++
	}

	code = expandTabs(text.Safe(code))
	room := max(2, doc.width-lineNumberWidth-1)
	if len(code) > room {
		code = ansi.Hardwrap(code, room, true)
	}
	for part := range strings.SplitSeq(code, "\n") {
		doc.add(number, colour.text(mark+part))
		number = faint.textf("%*s ", lineNumberWidth-1, "↪")
	}
	return lineNumber
}
