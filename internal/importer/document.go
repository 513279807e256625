package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
)

// document is a text file of JSON: one value, or one value on each line.
type document struct {
	text string
	// whole is set when the text is one value, however many lines it takes.
	whole bool
}

// parseDocument checks that a text is JSON or JSON Lines, and otherwise says on which line it goes wrong.
func parseDocument(data []byte) (document, error) {
	if !utf8.Valid(data) {
		return document{}, fault.New(fault.InvalidInput, "line %d is not UTF-8 text", firstInvalidLine(data)).
			WithHint("save the file as UTF-8")
	}
	data = bytes.TrimRight(data, " \t\r\n")
	if len(data) == 0 {
		return document{}, fault.New(fault.InvalidInput, "the file is empty").WithHint(formatsHint)
	}
	if !bytes.Contains(data, []byte("\n")) { // the lines may end in a bare CR
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	doc := document{text: string(data), whole: json.Valid(data)}
	if doc.whole || doc.hasRecordLine() {
		return doc, nil
	}
	// Unmarshal, unlike Valid, says where the syntax breaks.
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		data = data[:syntax.Offset]
	}
	line := 1 + bytes.Count(data, []byte("\n"))
	return document{}, fault.New(fault.InvalidInput, "line %d is not JSON: %w", line, err).WithHint(formatsHint)
}

func firstInvalidLine(data []byte) int {
	number := 1
	for line := range bytes.Lines(data) {
		if !utf8.Valid(line) {
			break
		}
		number++
	}
	return number
}

// hasRecordLine reports whether a text that is not valid JSON as a whole is JSON Lines. One of its first two lines
// must be a whole object. An array that was cut short is thus refused, and not mistaken for the few records in it that
// happen to fill a line.
func (d document) hasRecordLine() bool {
	const linesTried = 2
	tried := 0
	for _, line := range d.lines() {
		if line[0] == '[' || tried == linesTried {
			return false
		}
		if line[0] == '{' && isJSON(line) {
			return true
		}
		tried++
	}
	return false
}

// lines yields each line with its number, trimmed, and leaves out blank lines and comments.
func (d document) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(d.text) {
			number++
			line = strings.TrimSpace(line)
			if line == "" || isComment(line) {
				continue
			}
			if !yield(number, line) {
				return
			}
		}
	}
}

// records yields each record with its place in the file, such as "line 3". One that is not a JSON object is yielded
// as nil.
func (d document) records() iter.Seq2[string, record] {
	return func(yield func(string, record) bool) {
		if d.whole {
			top := gjson.Parse(d.text)
			if top.IsArray() {
				yieldItems(top, yield)
			} else {
				yield("line 1", newRecord(top))
			}
			return
		}
		for number, line := range d.lines() {
			line = strings.TrimSuffix(line, ",")
			var parsed record
			if isJSON(line) {
				parsed = newRecord(gjson.Parse(line))
			}
			if !yield(fmt.Sprint("line ", number), parsed) {
				return
			}
		}
	}
}

// isJSON is used in place of gjson's own check, which overflows the stack on a value that is nested deeply enough.
func isJSON(s string) bool { return json.Valid([]byte(s)) }

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// yieldItems yields a list's items. A list of pages, as gh api --paginate --slurp prints it, is read as one list.
func yieldItems(list gjson.Result, yield func(string, record) bool) {
	number, wanted := 0, true
	yieldOne := func(_, item gjson.Result) bool {
		number++
		wanted = yield(fmt.Sprint("item ", number), newRecord(item))
		return wanted
	}
	list.ForEach(func(index, item gjson.Result) bool {
		if item.IsArray() {
			item.ForEach(yieldOne)
			return wanted
		}
		return yieldOne(index, item)
	})
}
