package setup

import (
	"os"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// An editor changes a file's text, and leaves a text that is as it wants it untouched.
// A missing file is the empty text.
type editor func(text string) (string, error)

func unchanged(text string) (string, error) { return text, nil }

// A part is one thing that set-up keeps in one file.
type part struct {
	path        string
	add, remove editor
	// edited reports that the text holds the part with changes of the user's, so
	// that it is neither upgraded nor removed. It is nil for parts that always are.
	edited func(text string) bool
}

// absent turns a part into one whose add removes it.
func (p part) absent() part {
	p.add = p.remove
	return p
}

// asItIs turns a part into one that is neither added nor upgraded.
func (p part) asItIs() part {
	p.add = unchanged
	p.edited = nil
	return p
}

// isPresent reports whether the part's file has it. A file that cannot be understood does not.
func (p part) isPresent() bool {
	text := readText(p.path)
	if p.edited != nil && p.edited(text) {
		return true
	}
	without, err := p.remove(text)
	return err == nil && without != text
}

func jsonPart(path string, add func(*edit.JSON) error, remove func(*edit.JSON)) part {
	return part{
		path: path,
		add:  jsonEditor(add),
		remove: jsonEditor(func(doc *edit.JSON) error {
			remove(doc)
			return nil
		}),
	}
}

func jsonEditor(change func(*edit.JSON) error) editor {
	return func(text string) (string, error) {
		doc, err := edit.ParseJSON(text)
		if err != nil {
			return "", err
		}
		if err := change(doc); err != nil {
			return "", err
		}
		if !doc.Changed() {
			return text, nil
		}
		return doc.String(), nil
	}
}

func anything(gjson.Result) bool { return true }

// readText is for looking at a file that is not being changed. One that cannot be read counts as empty.
func readText(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// readJSON is readText for settings.
func readJSON(path string) gjson.Result {
	doc, err := edit.ParseJSON(readText(path))
	if err != nil {
		return gjson.Result{}
	}
	return doc.Get()
}
