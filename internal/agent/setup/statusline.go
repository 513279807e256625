package setup

import (
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// statusLinePart is Tandem's status line. It is not added to a project if the user has their own in
// another settings file, because the project's would hide it.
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
