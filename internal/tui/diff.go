package tui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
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

// patchWriter numbers and colours a patch. Long lines are wrapped and never cut, so
// that the reviewer can read all that an approval would cover.
type patchWriter struct {
	doc  *document
	rows []patchRow
	// points are those on the commit shown. Each goes under its line.
	points []review.Point
	file   string
	// oldLine and newLine are the next line's numbers, before and after the change.
	oldLine, newLine int
	inHunk, deleted  bool
}

// writeDiff adds the patch to a document, and says what each of the document's lines so far stands for.
func (s *submission) writeDiff(doc *document) []patchRow {
	switch {
	case s.diffErr != nil:
		doc.wrap(nil, faint.text("No diff: "+s.diffErr.Error()))
	case s.diff.Patch == "":
		doc.add(faint.text("The submitted commit changes nothing."))
	}
	w := patchWriter{doc: doc, points: s.points()}
	w.describe(patchRow{})
	for row := range strings.Lines(s.diff.Patch) {
		w.write(strings.TrimSuffix(row, "\n"))
	}
	if len(w.points) > 0 {
		doc.heading("POINTS ON OTHER LINES")
	}
	for _, point := range w.points {
		doc.wrap(line{yellow.text("• ")}, yellow.text(point.String()))
	}
	w.describe(patchRow{})
	return w.rows
}

// points lists the points that were made on the commit shown.
func (s *submission) points() []review.Point {
	var points []review.Point
	for _, entry := range s.Timeline {
		if point, ok := entry.Point(); ok && entry.Git.Commit == s.diff.Commit {
			points = append(points, point)
		}
	}
	return points
}

// describe says what the lines that were added since the last call stand for.
func (w *patchWriter) describe(row patchRow) {
	for len(w.rows) < len(w.doc.lines) {
		w.rows = append(w.rows, row)
		row.text = "" // so that a search stops once at a wrapped line
	}
}

func (w *patchWriter) write(row string) {
	switch {
	case strings.HasPrefix(row, "diff "):
		w.doc.separate()
		w.describe(patchRow{})
		name := fileNamedBy(row)
		w.doc.add(ruled(line{bold.text(name)}, nil, w.doc.width)...)
		w.describe(patchRow{startsFile: true, text: name})
		w.inHunk = false
	case strings.HasPrefix(row, "@@"):
		// In "@@ -9,2 +12,3 @@" the hunk starts at line 9 of the old file and line 12 of the new.
		oldRange, newRange, _ := strings.Cut(row, "+")
		_, _ = fmt.Sscanf(oldRange, "@@ -%d", &w.oldLine)
		_, _ = fmt.Sscanf(newRange, "%d", &w.newLine)
		w.doc.add(spaces(lineNumberWidth), cyan.text(expandTabs(row)))
		w.inHunk = true
	case w.inHunk:
		w.writeCode(row)
	case strings.HasPrefix(row, "--- "):
		w.file = pathIn(row)
	case strings.HasPrefix(row, "+++ "):
		w.deleted = row == "+++ /dev/null"
		if !w.deleted {
			w.file = pathIn(row)
		}
	case !strings.HasPrefix(row, "index "): // unlike "new file mode 100755", that tells a reviewer nothing
		w.doc.wrap(line{spaces(lineNumberWidth)}, faint.text(row))
	}
	w.describe(patchRow{})
}

// writeCode writes a line of a hunk, and any points on it. A removed line counts as the one that follows it, unless
// the whole file is deleted.
func (w *patchWriter) writeCode(row string) {
	at := patchRow{text: row, file: w.file, line: max(1, w.newLine)}
	if w.deleted {
		at.line = w.oldLine
	}
	next := writeHunkLine(w.doc, row, w.newLine)
	w.describe(at)
	numbered := next > w.newLine || w.deleted
	w.oldLine, w.newLine = w.oldLine+1, next
	if !numbered {
		return
	}
	var others []review.Point
	for _, point := range w.points {
		if point.Path == at.file && point.Line == at.line {
			w.doc.wrap(line{spaces(lineNumberWidth), yellow.text("└ ")}, yellow.text(point.Text))
		} else {
			others = append(others, point)
		}
	}
	w.points = others
	at.text = ""
	w.describe(at)
}

// pathIn reads "+++ b/x.go". Git puts a tab after a name with a space, and quotes one with odd characters.
func pathIn(header string) string {
	name := strings.TrimSuffix(header[len("+++ "):], "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	_, path, _ := strings.Cut(name, "/")
	return path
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
