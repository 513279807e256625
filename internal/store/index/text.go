package index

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

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Search reads one plain file of folded text, a line for each searchable part:
//
//	ISSUE <tab> PART <tab> ENTRY NUMBER <tab> TEXT
//
// A line of "!" and those first three fields withdraws the earlier line that has
// them. Scanning bytes is many times faster than loading as many keys.

// Text is one searchable part of an issue. Its slices point into a buffer that is reused, so copy what you keep.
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
func (x *Index) Texts(needles ...string) iter.Seq[Text] {
	return func(yield func(Text) bool) {
		withdrawn := x.withdrawals()
		for offset, block := range x.textBlocks() {
			for n, needle := range needles {
				for at, line := range linesWith(block, fromRarestLetter(needle)) {
					t := parseText(line)
					// The line may have only the needle's end, or an earlier needle may have found it already.
					isNewMatch := t.contains(needle) && !slices.ContainsFunc(needles[:n], t.contains)
					if !isNewMatch || !withdrawn.stands(t, line, offset+at) {
						continue
					}
					if !yield(t) {
						return
					}
				}
			}
		}
	}
}

// fromRarestLetter returns the end of needle that starts with its rarest letter in English, such as "xponential" for
// "exponential". The scan stops at every occurrence of the first byte, so this decides its speed: in 20 MB of text,
// common words are found in 1 to 7 ms instead of 9 to 39 ms.
func fromRarestLetter(needle string) []byte {
	const commonestFirst = " etaoinsrlhcdumpfgywbvkxjqz"
	const shortest = 4 // a shorter end would match too many other words
	start, rarest := 0, 0
	for i := 0; i <= len(needle)-shortest; i++ {
		rarity := strings.IndexByte(commonestFirst, needle[i])
		if rarity > rarest {
			start, rarest = i, rarity
		}
	}
	return []byte(needle[start:])
}

func (t Text) contains(needle string) bool { return bytes.Contains(t.Folded, []byte(needle)) }

// parseText takes a line with its newline.
func parseText(line []byte) Text {
	var fields [3][]byte
	rest := line[:len(line)-1]
	for n := range fields {
		if tab := bytes.IndexByte(rest, '\t'); tab >= 0 {
			fields[n], rest = rest[:tab], rest[tab+1:]
		}
	}
	entry, _ := strconv.Atoi(string(fields[2]))
	return Text{Issue: fields[0], Part: fields[1], Entry: entry, Folded: rest}
}

// textBlocks yields all the text as runs of whole lines, each with its offset. Each block overwrites the one before:
// reusing one small buffer is several times faster than asking the system for memory to hold the file.
func (x *Index) textBlocks() iter.Seq2[int, []byte] {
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
			// The file is read to the end even if the caller stops early, so that its checksum can be checked.
			for blocks.Scan() {
				if wanted {
					wanted = yield(offset, blocks.Bytes())
				}
				offset += len(blocks.Bytes())
			}
			return blocks.Err()
		})
		if wanted {
			yield(offset, x.newText)
		}
	}
}

// withdrawals holds the offset at which each part was last withdrawn, by the first three fields of its line.
type withdrawals map[string]int

// withdrawals reads only what was appended since the last compaction, which left
// none. It is for use with textBlocks, which checks the whole file.
func (x *Index) withdrawals() withdrawals {
	slot := x.head.slot(textFile)
	appended := make([]byte, slot.size-slot.compacted)
	if len(appended) > 0 {
		file, err := os.Open(x.path(textFile))
		if err == nil {
			_, err = file.ReadAt(appended, int64(slot.compacted))
			_ = file.Close()
		}
		x.Fail(err)
	}
	withdrawn := withdrawals{}
	endsInWholeLine := len(appended) == 0 || appended[len(appended)-1] == '\n'
	if x.err != nil || !endsInWholeLine {
		return withdrawn // the file is damaged, which its checksum will show
	}
	for at, line := range linesWith(slices.Concat(appended, x.newText), []byte("!td-")) {
		if line[0] == '!' {
			withdrawn[string(line[1:len(line)-1])] = int(slot.compacted) + at
		}
	}
	return withdrawn
}

// stands reports whether the line at an offset, parsed as t, is a text that no later line has withdrawn.
func (w withdrawals) stands(t Text, line []byte, at int) bool {
	name := line[:max(0, len(line)-len(t.Folded)-len("\t\n"))]
	return line[0] != '!' && w[string(name)] <= at
}

// standingText returns the whole text without what was withdrawn.
func (x *Index) standingText() []byte {
	standing := make([]byte, 0, int(x.head.slot(textFile).size)+len(x.newText))
	withdrawn := x.withdrawals()
	for offset, block := range x.textBlocks() {
		for at, line := range linesWith(block, nil) {
			if withdrawn.stands(parseText(line), line, offset+at) {
				standing = append(standing, line...)
			}
		}
	}
	return standing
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

// SetText replaces the text of one part of an issue. Before or after is empty where there is none.
func (x *Index) SetText(issue todo.ID, part string, entry int, before, after string) {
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
