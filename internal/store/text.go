package store

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Search reads one plain file of folded text, a line for each searchable part:
//
//	ISSUE <tab> PART <tab> ENTRY NUMBER <tab> TEXT
//
// A line of "!" and those first three fields withdraws the earlier line that has
// them. Scanning bytes is many times faster than loading as many keys.

// Text is one searchable part of an issue. Its slices are valid until the next.
type Text struct {
	Issue []byte
	// Part is "title", "labels", "description" or an entry's type.
	Part []byte
	// Entry is the entry's place in the timeline, or 0.
	Entry  int
	Folded []byte
}

// Texts yields the parts that contain needle, which must be folded. It leaves out
// entries that no longer stand, but not deleted issues.
func (tx *Tx) Texts(needle string) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		for line := range liveLines(tx.index.allText(), []byte(needle)) {
			var t Text
			var number []byte
			t.Issue, line, _ = bytes.Cut(line, []byte("\t"))
			t.Part, line, _ = bytes.Cut(line, []byte("\t"))
			number, t.Folded, _ = bytes.Cut(line[:len(line)-1], []byte("\t"))
			t.Entry, _ = strconv.Atoi(string(number))
			if bytes.Contains(t.Folded, []byte(needle)) && !yield(t) {
				return
			}
		}
	}
}

func (x *index) allText() []byte { return append(x.read(textFile), x.newText...) }

func (x *index) liveText() []byte {
	all := x.allText()
	live := make([]byte, 0, len(all))
	for line := range liveLines(all, nil) {
		live = append(live, line...)
	}
	return live
}

// liveLines yields the lines that contain needle and are not withdrawn.
func liveLines(data, needle []byte) iter.Seq[[]byte] {
	withdrawnAt := map[string]int{}
	for at, line := range linesWith(data, []byte("!td-")) {
		if line[0] == '!' {
			withdrawnAt[string(line[1:len(line)-1])] = at
		}
	}
	return func(yield func([]byte) bool) {
		for at, line := range linesWith(data, needle) {
			if line[0] == '!' || len(withdrawnAt) > 0 && withdrawnAt[string(line[:bytes.LastIndexByte(line, '\t')])] > at {
				continue
			}
			if !yield(line) {
				return
			}
		}
	}
}

// linesWith yields each line that contains needle, with its offset.
func linesWith(data, needle []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for from := 0; from < len(data); {
			hit := bytes.Index(data[from:], needle)
			if hit < 0 {
				return
			}
			start := from + bytes.LastIndexByte(data[from:from+hit], '\n') + 1
			from += hit + bytes.IndexByte(data[from+hit:], '\n') + 1
			if !yield(start, data[start:from]) {
				return
			}
		}
	}
}

func (x *index) setText(issue todo.ID, part string, entry int, before, after string) {
	if before == after {
		return
	}
	name := string(issue) + "\t" + part + "\t" + strconv.Itoa(entry)
	if before != "" {
		x.newText = append(x.newText, "!"+name+"\n"...)
	}
	if after != "" {
		x.newText = append(x.newText, name+"\t"+query.Fold(after)+"\n"...)
	}
}

func (x *index) setIssueText(old, issue *todo.Issue) {
	labels := func(i *todo.Issue) string {
		return strings.Join(slices.Concat(i.Labels, i.Aliases, i.External), " ")
	}
	description := func(i *todo.Issue) string {
		return strings.TrimSpace(i.Description + " " + i.Acceptance + " " + i.Goal + " " + i.Outcome)
	}
	x.setText(issue.ID, "title", 0, old.Title, issue.Title)
	x.setText(issue.ID, "labels", 0, labels(old), labels(issue))
	x.setText(issue.ID, "description", 0, description(old), description(issue))
}

func (x *index) setEntryText(old, entry *journal.Entry) {
	words := func(e *journal.Entry) string {
		if !e.Stands() {
			return ""
		}
		return e.Words()
	}
	_, n := entry.ID.Split()
	if old.Type != entry.Type {
		x.setText(entry.Issue, string(old.Type), n, words(old), "")
		old = &journal.Entry{}
	}
	x.setText(entry.Issue, string(entry.Type), n, words(old), words(entry))
}
