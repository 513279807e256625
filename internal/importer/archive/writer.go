package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/sys/spool"
	"github.com/tandem/tandem/todo"
)

// Order puts issues in order of creation, so that two stores with the same history export the same file.
func Order(a, b *todo.Issue) int { return place{a.CreatedAt, a.ID}.compare(place{b.CreatedAt, b.ID}) }

type place struct {
	createdAt time.Time
	id        todo.ID
}

func (p place) compare(other place) int {
	return cmp.Or(p.createdAt.Compare(other.createdAt), cmp.Compare(p.id, other.id))
}

// Writer writes an export whose issues are too many to hold in memory. It takes them in any order, and keeps their
// text in a temporary file. It must be closed.
type Writer struct {
	// Markdown chooses that form over JSON.
	Markdown bool
	// Rest has all but the issues.
	Rest Archive

	texts  spool.Spool
	issues []writtenIssue
}

type writtenIssue struct {
	place
	text spool.Span
}

// Add takes an issue, and keeps nothing that the caller may change.
func (w *Writer) Add(record *Record) error {
	text, err := render(record, w.Markdown)
	if err != nil {
		return err
	}
	// The id is copied, since it may share its memory with a whole file of the index.
	at := place{record.Issue.CreatedAt, todo.ID(strings.Clone(string(record.Issue.ID)))}
	w.issues = append(w.issues, writtenIssue{at, w.texts.Add(text)})
	return w.texts.Err()
}

// Issues counts the issues that were added.
func (w *Writer) Issues() int { return len(w.issues) }

// Write writes the export, with the issues in [Order].
func (w *Writer) Write(out io.Writer) error {
	slices.SortFunc(w.issues, func(a, b writtenIssue) int { return a.compare(b.place) })
	return write(out, &w.Rest, w.Markdown, func(yield func([]byte, error) bool) {
		for _, issue := range w.issues {
			text := w.texts.Get(issue.text)
			if !yield(text, w.texts.Err()) {
				return
			}
		}
	})
}

// Close frees the temporary file.
func (w *Writer) Close() { w.texts.Close() }

// render returns an issue's part of an export.
func render(record *Record, markdown bool) ([]byte, error) {
	if !markdown {
		return json.Marshal(record)
	}
	var text bytes.Buffer
	if !record.Issue.Deleted() {
		record.writeMarkdown(&text)
	}
	return text.Bytes(), nil
}

// write writes an export from its issues' parts, and the rest of an archive.
func write(w io.Writer, rest *Archive, markdown bool, issues iter.Seq2[[]byte, error]) error {
	// A bufio.Writer keeps its first error for Flush to return.
	out := bufio.NewWriterSize(w, 64<<10)
	form := writeJSON
	if markdown {
		form = writeMarkdown
	}
	if err := form(out, rest, issues); err != nil {
		return err
	}
	return out.Flush()
}

// each yields the text of each item.
func each[T any](items []T, textOf func(T) ([]byte, error)) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, item := range items {
			if !yield(textOf(item)) {
				return
			}
		}
	}
}

func marshal[T any](item T) ([]byte, error) { return json.Marshal(item) }

func writeJSON(out io.Writer, rest *Archive, issues iter.Seq2[[]byte, error]) error {
	fmt.Fprintf(out, `{"format":%q,"version":%d`, Format, Version)
	for _, list := range []struct {
		name  string
		lines iter.Seq2[[]byte, error]
	}{
		{"issues", issues},
		{"boards", each(rest.Boards, marshal)},
		{"notes", each(rest.Notes, marshal)},
		{"work_sessions", each(rest.WorkSessions, marshal)},
	} {
		fmt.Fprintf(out, ",\n%q:[", list.name)
		separator := ""
		for line, err := range list.lines {
			if err != nil {
				return fmt.Errorf("export %s: %w", list.name, err)
			}
			fmt.Fprintf(out, "%s\n%s", separator, line)
			separator = ","
		}
		fmt.Fprint(out, "\n]")
	}
	fmt.Fprintln(out, "}")
	return nil
}
