package setup

import (
	"os"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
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

// absent turns a part into the demand that it not be there.
func (p part) absent() part {
	p.add = p.remove
	return p
}

// asItIs turns a part into one that is neither added nor upgraded.
func (p part) asItIs() part {
	p.add, p.edited = unchanged, nil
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
		if err := change(doc); err != nil || !doc.Changed() {
			return text, err
		}
		return doc.String(), nil
	}
}

func anything(gjson.Result) bool { return true }

// statusLinePart yields to a status line in any of the user's settings, which one in the project would hide.
func (p Place) statusLinePart(a agent.Agent, scope Scope) part {
	keys := []string{"statusLine"}
	hooks := p.wiring(a, scope).Hooks
	line := jsonPart(hooks.Path,
		func(doc *edit.JSON) error { return doc.Add(keys, `{"type":"command","command":"td statusline"}`) },
		func(doc *edit.JSON) {
			doc.Remove(keys, func(line gjson.Result) bool { return runsTD(line.Get("command").Str, "statusline") })
		})
	if scope == User {
		return line
	}
	for _, path := range []string{p.wiring(a, User).Hooks.Path, hooks.LocalPath} {
		if readJSON(path).Get("statusLine").Exists() {
			return line.asItIs()
		}
	}
	return line
}

// readText is for looking at a file that is not being changed. One that cannot be read says nothing.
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
