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

func parseDocument(data []byte) (document, error) {
	if !utf8.Valid(data) {
		return document{}, fault.New(fault.InvalidInput, "line %d is not UTF-8 text", firstInvalidLine(data)).
			WithHint("save the file as UTF-8")
	}
	data = bytes.TrimRight(data, " \t\r\n")
	if len(data) == 0 {
		return document{}, fault.New(fault.InvalidInput, "the file is empty").WithHint(formatsHint)
	}
	if !bytes.Contains(data, []byte("\n")) {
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

// hasRecordLine tells JSON Lines with some damage from one broken value. The
// first or second line must be a whole object, so that an array cut short is
// refused and never taken for the few records in it that fill a line.
func (d document) hasRecordLine() bool {
	tried := 0
	for line := range strings.Lines(d.text) {
		switch line = strings.TrimSpace(line); {
		case line == "" || isComment(line):
		case line[0] == '[' || tried == 2:
			return false
		case line[0] == '{' && isJSON(line):
			return true
		default:
			tried++
		}
	}
	return false
}

// isJSON, unlike gjson's own check, bounds how deeply values nest.
func isJSON(s string) bool { return json.Valid([]byte(s)) }

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// records yields each record with its place in the file. One that is not a
// JSON object is yielded as nil.
func (d document) records() iter.Seq2[string, record] {
	return func(yield func(string, record) bool) {
		top := gjson.Parse(d.text)
		if d.whole && top.IsArray() {
			yieldItems(top, yield)
			return
		}
		if d.whole {
			yield("line 1", newRecord(top))
			return
		}
		number := 0
		for line := range strings.Lines(d.text) {
			number++
			if line = strings.TrimSpace(line); line == "" || isComment(line) {
				continue
			}
			var parsed record
			if line = strings.TrimSuffix(line, ","); isJSON(line) {
				parsed = newRecord(gjson.Parse(line))
			}
			if !yield(fmt.Sprint("line ", number), parsed) {
				return
			}
		}
	}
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
