package edit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

// layout says whether a value starts a line of its own, and how that line is indented.
type layout struct {
	multiline bool
	margin    string
}

func layoutOf(lead hujson.Extra, parent layout) layout {
	if _, margin, ok := splitLastLine(lead); ok {
		return layout{multiline: true, margin: margin}
	}
	return layout{margin: parent.margin}
}

// format lays JSON text out on one line, or on several with the file's indentation and line endings.
func (d *JSON) format(text string, at layout) (string, error) {
	var formatted bytes.Buffer
	if !at.multiline {
		err := json.Compact(&formatted, []byte(text))
		return formatted.String(), err
	}
	err := json.Indent(&formatted, []byte(text), at.margin, d.indent)
	return strings.ReplaceAll(formatted.String(), "\n", d.newline), err
}

// insert adds a last item to a container, laid out like the item before it.
func (d *JSON) insert(container *hujson.Value, outer layout, key, text string) error {
	items := itemsOf(container)
	inner := layout{multiline: outer.multiline, margin: outer.margin + d.indent}
	if items.len() > 0 {
		inner = layoutOf(*items.lead(items.len() - 1), outer)
	}
	formatted, err := d.format(text, inner)
	if err != nil {
		return err
	}
	var lead string
	if inner.multiline {
		if items.object != nil {
			formatted = " " + formatted // after the colon
		}
		// A comment after the last item stays on that item's line.
		tail := items.tail()
		comments, _, closesOnOwnLine := splitLastLine(*tail)
		lead = comments + d.newline + inner.margin
		*tail = (*tail)[len(comments):]
		if !closesOnOwnLine && items.len() == 0 {
			*tail = append(hujson.Extra(d.newline+outer.margin), *tail...)
		}
	}
	value, err := hujson.Parse([]byte(formatted))
	if err != nil {
		return err
	}
	items.append(hujson.Extra(lead), key, value)
	return nil
}

// splitLastLine cuts white space and comments at their last line break, if only
// a margin follows it.
func splitLastLine(extra hujson.Extra) (before, margin string, ok bool) {
	at := bytes.LastIndexByte(extra, '\n')
	if at < 0 || len(bytes.TrimSpace(extra[at:])) > 0 {
		return "", "", false
	}
	return strings.TrimSuffix(string(extra[:at]), "\r"), string(extra[at+1:]), true
}
