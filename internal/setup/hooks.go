package setup

import (
	_ "embed"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/setup/edit"
	"github.com/tandem/tandem/session"
)

// failOpen ends the edit hook of the hosts whose settings Copilot reads. It
// denies an edit when the hook fails, as it would for a teammate without td.
const failOpen = " || exit 0"

// hooksPart subscribes the host to the moments, and to no others.
func hooksPart(path string, h session.Kind, moments []agent.Moment) part {
	if h == session.OpenCode {
		return openCodePlugin(path, agent.Of(h).Hooks(moments...))
	}
	return jsonPart(path,
		func(doc *edit.JSON) error { return subscribe(doc, h, agent.Of(h).Hooks(moments...)) },
		func(doc *edit.JSON) {
			if unsubscribe(doc, "*"); flatHooks(h) && doc.Get().Raw == `{"version":1}` && doc.Changed() {
				doc.Remove([]string{"version"}, anything)
			}
		})
}

func subscribe(doc *edit.JSON, h session.Kind, hooks []agent.Hook) error {
	if flatHooks(h) {
		if err := doc.Add([]string{"version"}, "1"); err != nil {
			return err
		}
	}
	for _, hook := range hooks {
		if matchers := ourMatchers(doc.Get("hooks", hook.Event)); slices.Equal(matchers, []string{hook.Matcher()}) {
			continue
		}
		unsubscribe(doc, hook.Event)
		if err := doc.Append([]string{"hooks", hook.Event}, hookEntry(h, hook)); err != nil {
			return err
		}
	}
	for event := range doc.Get("hooks").Map() {
		if !slices.ContainsFunc(hooks, func(hook agent.Hook) bool { return hook.Event == event }) {
			unsubscribe(doc, event)
		}
	}
	return nil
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
	return len(words) > 1 && !strings.ContainsAny(command, ";&|\n") &&
		strings.TrimSuffix(filepath.Base(words[0]), ".exe") == "td" && slices.Contains(subcommands, words[1])
}

func flatHooks(h session.Kind) bool { return h == session.Cursor || h == session.Copilot }

func hookEntry(h session.Kind, hook agent.Hook) string {
	type entry struct {
		Matcher    string  `json:"matcher,omitempty"`
		Hooks      []entry `json:"hooks,omitempty"`
		Type       string  `json:"type,omitempty"`
		Command    string  `json:"command,omitempty"`
		Timeout    int64   `json:"timeout,omitempty"`
		TimeoutSec int64   `json:"timeoutSec,omitempty"`
	}
	handler := entry{Type: "command", Command: "td hook " + string(h), Timeout: int64(agent.Timeout.Seconds())}
	if h == session.Gemini {
		handler.Timeout = agent.Timeout.Milliseconds()
	}
	if h == session.Copilot {
		handler.TimeoutSec, handler.Timeout = handler.Timeout, 0
	}
	if (h == session.Copilot || h == session.ClaudeCode) && hook.Event == editEvent(h) {
		handler.Command += failOpen
	}
	if !flatHooks(h) {
		handler = entry{Hooks: []entry{handler}}
	}
	handler.Matcher = hook.Matcher()
	encoded, _ := json.Marshal(handler) // strings and numbers always encode
	return string(encoded)
}

func editEvent(h session.Kind) string { return agent.Of(h).Hooks(agent.BeforeEdit)[0].Event }

//go:embed opencode.js
var openCodeSource string

// openCodePlugin is a whole file of Tandem's own, since OpenCode has no command hooks.
func openCodePlugin(path string, hooks []agent.Hook) part {
	header, _, _ := strings.Cut(openCodeSource, ".")
	var events []string
	for _, hook := range hooks {
		events = append(events, `"`+hook.Event+`"`)
	}
	source := strings.Replace(openCodeSource, "/* events */", strings.Join(events, ", "), 1)
	return part{
		path: path,
		add: func(text string) (string, error) {
			switch {
			case edit.SameText(text, source):
				return text, nil
			case text != "" && !strings.Contains(text, header):
				return "", errors.New("td setup did not write it")
			}
			return source, nil
		},
		remove: func(text string) (string, error) {
			if strings.Contains(text, header) {
				return "", nil
			}
			return text, nil
		},
	}
}

// subscribed lists the moments for which the settings file at path calls Tandem.
func subscribed(path string, h session.Kind) []agent.Moment {
	text, hooks := readText(path), readJSON(path).Get("hooks")
	return slices.DeleteFunc(slices.Concat(agent.Coordination(), agent.Capture()), func(moment agent.Moment) bool {
		return !slices.ContainsFunc(agent.Of(h).Hooks(moment), func(hook agent.Hook) bool {
			if h == session.OpenCode {
				_, events, _ := strings.Cut(text, "const events = [")
				events, _, _ = strings.Cut(events, "]")
				return strings.Contains(events, `"`+hook.Event+`"`)
			}
			return slices.ContainsFunc(ourMatchers(hooks.Get(hook.Event)), func(matcher string) bool {
				return strings.Contains(matcher, hook.Matcher())
			})
		})
	})
}
