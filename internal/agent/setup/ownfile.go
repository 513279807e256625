package setup

import (
	"errors"
	"strings"

	"github.com/tandem/tandem/internal/agent/setup/edit"
)

const ownFileMark = "Written by td setup"

// An ownFile is a whole file of Tandem's. Its first line carries a checksum of the
// rest, by which any later version of td can tell whether the user has edited it.
type ownFile struct {
	path string
	// comment begins a comment in the file's language.
	comment string
	body    string
	// unsigned is the checksum of a version that carried none of its own.
	unsigned string
	// events is a script's list of events. It is left out of the checksum, and updated in an edited script too.
	events string
}

func (f ownFile) part() part {
	return part{path: f.path, add: f.add, remove: f.remove, edited: f.isEdited}
}

func (f ownFile) add(text string) (string, error) {
	wanted := withEvents(f.firstLine(f.body)+"\n"+f.body, f.events)
	switch {
	case edit.Normalize(text) == edit.Normalize(wanted):
		return text, nil
	case f.isEdited(text):
		return withEvents(text, f.events), nil
	case text != "" && !strings.Contains(text, ownFileMark):
		return "", errors.New("td setup did not write it")
	}
	return wanted, nil
}

func (f ownFile) remove(text string) (string, error) {
	if strings.Contains(text, ownFileMark) && !f.isEdited(text) {
		return "", nil
	}
	return text, nil
}

func (f ownFile) isEdited(text string) bool {
	if !strings.Contains(text, ownFileMark) || contentSum(text) == f.unsigned {
		return false
	}
	first, body, _ := strings.Cut(edit.Normalize(text), "\n")
	return first != f.firstLine(body)
}

func (f ownFile) firstLine(body string) string {
	return f.comment + " " + ownFileMark + ", which leaves it alone once you edit it (" + contentSum(body) + ")."
}

func contentSum(text string) string { return checksum(withEvents(edit.Normalize(text), "")) }

// withEvents replaces a script's list of events. Any other text stays as it is.
func withEvents(script, events string) string {
	before, _, after, found := cutEvents(script)
	if !found {
		return script
	}
	return before + events + after
}

// cutEvents splits a script around what is between the brackets of its list of events.
func cutEvents(script string) (before, events, after string, found bool) {
	const opening = "const events = ["
	before, rest, opened := strings.Cut(script, opening)
	events, after, closed := strings.Cut(rest, "]")
	return before + opening, events, "]" + after, opened && closed
}
