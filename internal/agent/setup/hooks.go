package setup

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// failOpen is appended to the edit hook's command for an agent whose [agent.HookFile] has FailOpen set.
const failOpen = " || exit 0"

// hookFile is one agent's file of hooks.
type hookFile struct {
	agent.HookFile
	agent agent.Agent
}

func (p Place) hookFile(a agent.Agent, scope Scope) hookFile {
	file := hookFile{p.wiring(a, scope).Hooks, a}
	file.TimeoutKey = cmp.Or(file.TimeoutKey, "timeout")
	file.TimeoutUnit = cmp.Or(file.TimeoutUnit, time.Second)
	return file
}

// local is the same agent's file that people do not commit. Its path is empty if there is no such thing.
func (f hookFile) local() hookFile {
	f.Path = f.LocalPath
	return f
}

// part subscribes the agent to the moments, and to no others.
func (f hookFile) part(moments []agent.Moment) part {
	hooks := f.agent.Hooks(moments...)
	if f.Script == "" {
		return jsonPart(f.Path, func(doc *edit.JSON) error { return f.subscribe(doc, hooks) }, f.unsubscribeAll)
	}
	var events []string
	for _, hook := range hooks {
		events = append(events, `"`+hook.Event+`"`)
	}
	return ownFile{
		path: f.Path, comment: "//", body: f.Script, unsigned: f.ReleasedScript, events: strings.Join(events, ", "),
	}.part()
}

// subscribed lists the moments for which the file calls Tandem.
func (f hookFile) subscribed() []agent.Moment {
	_, scriptEvents, _, _ := cutEvents(readText(f.Path))
	settings := readJSON(f.Path).Get("hooks")

	var moments []agent.Moment
	for _, event := range f.agent.Events {
		inScript := f.Script != "" && strings.Contains(scriptEvents, `"`+event.Name+`"`)
		inSettings := slices.ContainsFunc(ourMatchers(settings.Get(event.Name)), func(matcher string) bool {
			return matchesAny(matcher, event.Tools)
		})
		if inScript || inSettings {
			moments = append(moments, event.Moment)
		}
	}
	return moments
}

// matchesAny reports whether a matcher names any of the tools. One is enough,
// because an earlier set-up may have known fewer of them.
func matchesAny(matcher string, tools []string) bool {
	matched := strings.Split(matcher, "|")
	return len(tools) == 0 || slices.ContainsFunc(tools, func(tool string) bool { return slices.Contains(matched, tool) })
}

// subscribe makes the settings call Tandem for these hooks, and for no others.
func (f hookFile) subscribe(doc *edit.JSON, hooks []agent.Hook) error {
	if f.Flat {
		if err := doc.Add([]string{"version"}, "1"); err != nil {
			return err
		}
	}
	for _, hook := range hooks {
		if f.isCurrent(doc.Get("hooks", hook.Event), hook) {
			continue
		}
		unsubscribe(doc, hook.Event)
		if err := doc.Append([]string{"hooks", hook.Event}, f.entry(hook)); err != nil {
			return err
		}
	}
	for event := range doc.Get("hooks").Map() {
		wanted := slices.ContainsFunc(hooks, func(hook agent.Hook) bool { return hook.Event == event })
		if !wanted {
			unsubscribe(doc, event)
		}
	}
	return nil
}

// isCurrent reports whether an event's entries call Tandem once, for the right
// tools. The timeout is the user's to change, unless it is more than the agent allows.
func (f hookFile) isCurrent(entries gjson.Result, hook agent.Hook) bool {
	if !slices.Equal(ourMatchers(entries), []string{hook.Matcher()}) {
		return false
	}
	if hook.Timeout >= agent.Timeout {
		return true // The agent sets no limit for this event.
	}
	for _, entry := range entries.Array() {
		for _, handler := range handlers(entry) {
			timeout := time.Duration(handler.Get(f.TimeoutKey).Int()) * f.TimeoutUnit
			if isOurHook(handler) && timeout > hook.Timeout {
				return false
			}
		}
	}
	return true
}

// entry is the JSON that subscribes to a hook.
func (f hookFile) entry(hook agent.Hook) string {
	command := "td hook " + string(f.agent.Kind)
	isEditHook := hook.Event == f.agent.Hooks(agent.BeforeEdit)[0].Event
	if f.FailOpen && isEditHook {
		command += failOpen
	}
	members := fmt.Sprintf(`"type":"command","command":%q,%q:%d`, command, f.TimeoutKey, hook.Timeout/f.TimeoutUnit)
	if !f.Flat {
		members = `"hooks":[{` + members + `}]`
	}
	if hook.Matcher() != "" {
		members = fmt.Sprintf(`"matcher":%q,%s`, hook.Matcher(), members)
	}
	return "{" + members + "}"
}

func (f hookFile) unsubscribeAll(doc *edit.JSON) {
	unsubscribe(doc, "*")
	onlyVersionIsLeft := doc.Changed() && doc.Get().Raw == `{"version":1}`
	if f.Flat && onlyVersionIsLeft {
		doc.Remove([]string{"version"}, anything)
	}
}

// unsubscribe removes Tandem's handlers, also from groups that hold someone else's.
func unsubscribe(doc *edit.JSON, event string) {
	doc.Remove([]string{"hooks", event, "*"}, func(entry gjson.Result) bool {
		return !slices.ContainsFunc(handlers(entry), func(handler gjson.Result) bool { return !isOurHook(handler) })
	})
	doc.Remove([]string{"hooks", event, "*", "hooks", "*"}, isOurHook)
}

// ourMatchers lists the matcher of each of an event's entries that calls Tandem.
func ourMatchers(entries gjson.Result) []string {
	var matchers []string
	for _, entry := range entries.Array() {
		if slices.ContainsFunc(handlers(entry), isOurHook) {
			matchers = append(matchers, entry.Get("matcher").Str)
		}
	}
	return matchers
}

// handlers lists the handlers of a group. A flat entry is its own.
func handlers(entry gjson.Result) []gjson.Result {
	if nested := entry.Get("hooks").Array(); len(nested) > 0 {
		return nested
	}
	return []gjson.Result{entry}
}

func isOurHook(handler gjson.Result) bool {
	return runsTD(strings.TrimSuffix(handler.Get("command").Str, failOpen), "hook", "ingest-hook")
}

// runsTD reports whether a shell command runs one of td's subcommands, and nothing besides.
func runsTD(command string, subcommands ...string) bool {
	words := strings.Fields(command)
	if len(words) < 2 || strings.ContainsAny(command, ";&|\n") {
		return false
	}
	program := strings.TrimSuffix(filepath.Base(words[0]), ".exe")
	return program == "td" && slices.Contains(subcommands, words[1])
}
