package store

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/text"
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
		gone := tx.index.withdrawals()
		for offset, block := range tx.index.textBlocks() {
			for n, needle := range needles {
				for at, line := range linesWith(block, rareEnd(needle)) {
					t := parseText(line)
					has := func(needle string) bool { return bytes.Contains(t.Folded, []byte(needle)) }
					if has(needle) && !slices.ContainsFunc(needles[:n], has) && gone.spare(t, line, offset+at) && !yield(t) {
						return
					}
				}
			}
		}
	}
}

// rareEnd is an end of needle that starts with a rare letter. A scan stops at every
// occurrence of its first byte, so that is what decides its speed.
func rareEnd(needle string) []byte {
	const commonestFirst, shortest = " etaoinsrlhcdumpfgywbvkxjqz", 4
	start, rarity := 0, 0
	for i := 0; i <= len(needle)-shortest; i++ {
		if r := strings.IndexByte(commonestFirst, needle[i]); r > rarity {
			start, rarity = i, r
		}
	}
	return []byte(needle[start:])
}

func parseText(line []byte) (t Text) {
	var fields [3][]byte
	line = line[:len(line)-1]
	for n := range fields {
		if tab := bytes.IndexByte(line, '\t'); tab >= 0 {
			fields[n], line = line[:tab], line[tab+1:]
		}
	}
	t.Issue, t.Part, t.Folded = fields[0], fields[1], line
	t.Entry, _ = strconv.Atoi(string(fields[2]))
	return t
}

// textBlocks yields all the text as runs of whole lines, each with its offset and
// valid until the next. Reusing one small buffer is several times faster than
// asking the system for memory to hold the file.
func (x *index) textBlocks() iter.Seq2[int, []byte] {
	const blockSize = 128 << 10
	return func(yield func(int, []byte) bool) {
		offset, wanted := 0, true
		x.stream(textFile, func(r io.Reader) error {
			blocks := bufio.NewScanner(r)
			blocks.Buffer(make([]byte, blockSize), math.MaxInt)
			blocks.Split(func(data []byte, _ bool) (int, []byte, error) {
				if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 {
					return end, data[:end], nil
				}
				return 0, nil, nil
			})
			// To the end, wanted or not, since only the checksum vouches for what was yielded.
			for blocks.Scan() {
				wanted = wanted && yield(offset, blocks.Bytes())
				offset += len(blocks.Bytes())
			}
			return blocks.Err()
		})
		if wanted {
			yield(offset, x.newText)
		}
	}
}

// withdrawals holds where each part was last withdrawn, by its first three fields.
type withdrawals map[string]int

// withdrawals reads only what was appended since the last compaction, which left
// none. It is for use with textBlocks, which checks the whole file.
func (x *index) withdrawals() withdrawals {
	slot := x.head.slot(textFile)
	appended := make([]byte, slot.size-slot.compacted)
	if len(appended) > 0 {
		file, err := os.Open(x.path(textFile))
		if err == nil {
			_, err = file.ReadAt(appended, int64(slot.compacted))
			_ = file.Close()
		}
		x.fail(err)
	}
	gone := withdrawals{}
	if x.err == nil && (len(appended) == 0 || appended[len(appended)-1] == '\n') {
		for at, line := range linesWith(slices.Concat(appended, x.newText), []byte("!td-")) {
			if line[0] == '!' {
				gone[string(line[1:len(line)-1])] = int(slot.compacted) + at
			}
		}
	}
	return gone
}

// spare reports whether the line at an offset, parsed as t, is a text that stands.
func (w withdrawals) spare(t Text, line []byte, at int) bool {
	name := line[:max(0, len(line)-len(t.Folded)-len("\t\n"))]
	return line[0] != '!' && w[string(name)] <= at
}

func (x *index) liveText() []byte {
	live := make([]byte, 0, int(x.head.slot(textFile).size)+len(x.newText))
	gone := x.withdrawals()
	for offset, block := range x.textBlocks() {
		for at, line := range linesWith(block, nil) {
			if gone.spare(parseText(line), line, offset+at) {
				live = append(live, line...)
			}
		}
	}
	return live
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
		x.newText = append(x.newText, name+"\t"+text.Fold(after)+"\n"...)
	}
}

func (x *index) setIssueText(old, issue *todo.Issue) {
	for _, part := range []query.Part{query.InTitle, query.InLabels, query.InDescription} {
		x.setText(issue.ID, string(part), 0, search.TextOf(old, part), search.TextOf(issue, part))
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
