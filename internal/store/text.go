package store

import (
	"bytes"
	"iter"
	"slices"
	"strconv"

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

// Texts yields, once each, the parts that contain any of the needles, which must
// be folded. It leaves out entries that no longer stand, but not deleted issues.
func (tx *Tx) Texts(needles ...string) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		all := tx.index.allText()
		for n, needle := range needles {
			for line := range liveLines(all, []byte(needle)) {
				t := parseText(line)
				has := func(needle string) bool { return bytes.Contains(t.Folded, []byte(needle)) }
				if has(needle) && !slices.ContainsFunc(needles[:n], has) && !yield(t) {
					return
				}
			}
		}
	}
}

func parseText(line []byte) (t Text) {
	var number []byte
	t.Issue, line, _ = bytes.Cut(line, []byte("\t"))
	t.Part, line, _ = bytes.Cut(line, []byte("\t"))
	number, t.Folded, _ = bytes.Cut(line[:len(line)-1], []byte("\t"))
	t.Entry, _ = strconv.Atoi(string(number))
	return t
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
	for _, part := range []query.Part{query.InTitle, query.InLabels, query.InDescription} {
		x.setText(issue.ID, string(part), 0, part.Of(old), part.Of(issue))
	}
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
