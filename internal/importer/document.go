package importer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/spool"
)

// document is a text file of JSON: one value, or one value on each line. It is kept in a temporary file, since it may
// come from a pipe, and is read a record at a time.
type document struct {
	text spool.Spool
	// end is where the text ends, less any blank space.
	end int64
	// newlines counts those written so far, and innerNewlines those before end.
	newlines, innerNewlines int

	layout layout
	// items are the list's items, or the export's issues.
	items []spool.Span
	// export is the export with its list of issues left empty.
	export record
}

// layout says how a document's records are laid out.
type layout int

const (
	oneValue layout = iota
	oneList
	// oneExport is Tandem's own: one object, nearly all of which is its list of issues.
	oneExport
	valuePerLine
)

// Write adds to the document's text.
func (d *document) Write(data []byte) (int, error) {
	if trimmed := bytes.TrimRight(data, " \t\r\n"); len(trimmed) > 0 {
		d.end = d.text.Size() + int64(len(trimmed))
		d.innerNewlines = d.newlines + bytes.Count(trimmed, []byte("\n"))
	}
	d.newlines += bytes.Count(data, []byte("\n"))
	return d.text.Write(data)
}

// load takes in a text, checks that it is JSON or JSON Lines, and otherwise says on which line it goes wrong.
func (d *document) load(r io.Reader) error {
	_, err := io.Copy(d, transform.NewReader(io.LimitReader(r, maxBytes+1), encoding.UTF8Validator))
	switch {
	case d.text.Err() != nil:
		return d.text.Err()
	case d.text.Size() > maxBytes:
		return errTooLarge()
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fault.New(fault.InvalidInput, "line %d is not UTF-8 text", d.newlines+1).
			WithHint("save the file as UTF-8")
	case err != nil:
		return fault.New(fault.InvalidInput, "%w", err)
	case d.end == 0:
		return fault.New(fault.InvalidInput, "the file is empty").WithHint(formatsHint)
	case d.splitList():
		d.layout = oneList
	case d.splitExport():
		d.layout = oneExport
	case d.isOneValue():
		d.layout = oneValue
	case d.hasRecordLine():
		d.layout = valuePerLine
	default:
		return d.syntaxError()
	}
	return nil
}

func (d *document) reader() *bufio.Reader {
	return bufio.NewReaderSize(io.NewSectionReader(&d.text, 0, d.end), 64<<10)
}

func (d *document) get(at spool.Span) string { return string(d.text.Get(at)) }

// lineEnd is a bare CR if the text has no other.
func (d *document) lineEnd() byte {
	if d.innerNewlines == 0 {
		return '\r'
	}
	return '\n'
}

// splitList finds the items of a text that is one list, and reports whether it is.
func (d *document) splitList() bool {
	decoder := json.NewDecoder(d.reader())
	return d.findItems(decoder) && decoder.InputOffset() == d.end
}

// findItems checks the list that a decoder is at, and notes where its items are.
func (d *document) findItems(decoder *json.Decoder) bool {
	d.items = nil
	if !takes(decoder, '[') {
		return false
	}
	var item json.RawMessage
	for decoder.More() {
		if decoder.Decode(&item) != nil {
			return false
		}
		end := decoder.InputOffset()
		d.items = append(d.items, spool.Span{Start: end - int64(len(item)), End: end})
	}
	return takes(decoder, ']')
}

func takes(decoder *json.Decoder, bracket json.Delim) bool {
	token, err := decoder.Token()
	return err == nil && token == bracket
}

// splitExport finds the issues of a text that is one export of Tandem's, and reports whether it is.
func (d *document) splitExport() bool {
	decoder := json.NewDecoder(d.reader())
	if !takes(decoder, '{') {
		return false
	}
	var issues spool.Span
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return false
		}
		if key == string(Issues) && issues.End == 0 {
			issues.Start = decoder.InputOffset()
			if !d.findItems(decoder) {
				return false
			}
			issues.End = decoder.InputOffset()
		} else if decoder.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	if !takes(decoder, '}') || decoder.InputOffset() != d.end || issues.End == 0 {
		return false
	}
	before, after := d.get(spool.Span{End: issues.Start}), d.get(spool.Span{Start: issues.End, End: d.end})
	d.export = newRecord(gjson.Parse(before + ":[]" + after))
	return formatOf(d.export) == Tandem
}

func (d *document) isOneValue() bool {
	decoder := json.NewDecoder(d.reader())
	return decoder.Decode(new(json.RawMessage)) == nil && decoder.InputOffset() == d.end
}

// syntaxError reads the whole text, because only Unmarshal says exactly where the syntax breaks.
func (d *document) syntaxError() error {
	data := d.text.Get(spool.Span{End: d.end})
	if d.text.Err() != nil {
		return d.text.Err()
	}
	err := json.Unmarshal(data, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		data = data[:syntax.Offset]
	}
	line := 1 + bytes.Count(data, []byte{d.lineEnd()})
	return fault.New(fault.InvalidInput, "line %d is not JSON: %w", line, err).WithHint(formatsHint)
}

// hasRecordLine reports whether a text that is not valid JSON as a whole is JSON Lines. One of its first two lines
// must be a whole object. An array that was cut short is thus refused, and not mistaken for the few records in it that
// happen to fill a line.
func (d *document) hasRecordLine() bool {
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
func (d *document) lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		reader := d.reader()
		for number := 1; ; number++ {
			line, err := reader.ReadString(d.lineEnd()) // the spool keeps any error but the end
			line = strings.TrimSpace(line)
			wanted := line != "" && !isComment(line)
			if wanted && !yield(number, line) {
				return
			}
			if err != nil {
				return
			}
		}
	}
}

// records yields each record with its place in the file, such as "line 3". One that is not a JSON object is yielded
// as nil.
func (d *document) records() iter.Seq2[string, record] {
	return func(yield func(string, record) bool) {
		switch d.layout {
		case oneValue:
			yield("line 1", newRecord(gjson.Parse(d.get(spool.Span{End: d.end}))))
		case oneExport:
			yield("line 1", d.export)
		case oneList:
			d.yieldItems(yield)
		case valuePerLine:
			d.yieldLines(yield)
		}
	}
}

func (d *document) yieldLines(yield func(string, record) bool) {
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

// yieldItems yields a list's items. A list of pages, as gh api --paginate --slurp prints it, is read as one list.
func (d *document) yieldItems(yield func(string, record) bool) {
	number := 0
	for value := range d.itemValues {
		page := []gjson.Result{value}
		if value.IsArray() {
			page = value.Array()
		}
		for _, item := range page {
			number++
			if !yield(fmt.Sprint("item ", number), newRecord(item)) {
				return
			}
		}
	}
}

func (d *document) itemValues(yield func(gjson.Result) bool) {
	for _, at := range d.items {
		if !yield(gjson.Parse(d.get(at))) {
			return
		}
	}
}

// isJSON is used in place of gjson's own check, which overflows the stack on a value that is nested deeply enough.
func isJSON(s string) bool { return json.Valid([]byte(s)) }

func isComment(line string) bool {
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}
