package host

import (
	"slices"
	"strings"
)

// Moment is a point in an agent's work, whatever its host calls it.
type Moment string

// The moments that Tandem acts on.
const (
	SessionStart Moment = "session_start"
	BeforeEdit   Moment = "before_edit"
	// AfterEdit exists only on hosts that cannot pass a note along before a tool runs.
	AfterEdit     Moment = "after_edit"
	BeforeCompact Moment = "before_compact"
	SessionEnd    Moment = "session_end"

	Prompt     Moment = "prompt"
	Reply      Moment = "reply"
	ToolResult Moment = "tool_result"
)

// Coordination lists the moments that briefings, locks and checkpoints need.
func Coordination() []Moment {
	return []Moment{SessionStart, BeforeEdit, AfterEdit, BeforeCompact, SessionEnd}
}

// Capture lists the moments that auto-capture needs.
func Capture() []Moment {
	return []Moment{Prompt, Reply, ToolResult, BeforeCompact}
}

// Hook is one entry in a host's settings.
type Hook struct {
	// Event is the host's own name for the event.
	Event string
	// Tools are the host's names for the tools it fires on; none for other events.
	Tools []string
}

// Matcher is Tools in the form that every host's settings take; empty if there are none.
func (h Hook) Matcher() string { return strings.Join(h.Tools, "|") }

// Hooks lists what the host must be subscribed to for these moments: one entry
// an event, in a fixed order. Moments that the host does not have are left out.
func (h Host) Hooks(moments ...Moment) []Hook {
	var hooks []Hook
	for _, s := range h.subscriptions() {
		if !slices.Contains(moments, s.moment) {
			continue
		}
		if i := slices.IndexFunc(hooks, func(k Hook) bool { return k.Event == s.event }); i >= 0 {
			hooks[i].Tools = slices.Concat(hooks[i].Tools, s.tools)
			continue
		}
		hooks = append(hooks, Hook{Event: s.event, Tools: s.tools})
	}
	return hooks
}

// Has reports whether the host has an event for the moment.
func (h Host) Has(moment Moment) bool { return len(h.Hooks(moment)) > 0 }

// Moment is the reverse of Hooks. Letter case is ignored because a host that
// runs another's hooks may spell their events its own way.
func (h Host) Moment(event, tool string) (Moment, bool) {
	for _, s := range h.subscriptions() {
		if strings.EqualFold(s.event, event) && (s.tools == nil || slices.Contains(s.tools, tool)) {
			return s.moment, true
		}
	}
	return "", false
}

type subscription struct {
	moment Moment
	event  string
	tools  []string
}

func (h Host) subscriptions() []subscription {
	switch h {
	case ClaudeCode:
		return claudeEvents([]string{"Edit", "Write", "MultiEdit", "NotebookEdit"})
	case Codex:
		return claudeEvents([]string{"apply_patch", "Edit", "Write"})
	case OpenCode:
		// It has no command hooks: Tandem's plugin for it speaks Claude Code's dialect.
		return claudeEvents([]string{"Edit", "Write", "MultiEdit", "apply_patch"})
	case Cursor:
		edits := []string{"Write", "Delete"}
		return []subscription{
			{SessionStart, "sessionStart", nil},
			{BeforeEdit, "preToolUse", edits},
			{AfterEdit, "postToolUse", edits},
			{BeforeCompact, "preCompact", nil},
			{SessionEnd, "sessionEnd", nil},
			{Prompt, "beforeSubmitPrompt", nil},
			{Reply, "afterAgentResponse", nil},
			{ToolResult, "postToolUse", []string{"Shell"}},
		}
	case Gemini:
		edits := []string{"write_file", "replace"}
		return []subscription{
			{SessionStart, "SessionStart", nil},
			{BeforeEdit, "BeforeTool", edits},
			{AfterEdit, "AfterTool", edits},
			{BeforeCompact, "PreCompress", nil},
			{SessionEnd, "SessionEnd", nil},
			{Prompt, "BeforeAgent", nil},
			{Reply, "AfterAgent", nil},
			{ToolResult, "AfterTool", []string{"run_shell_command"}},
		}
	case Copilot:
		// Of its two spellings, only the capitalised one puts the event's name in the payload.
		edits := []string{"Edit", "Write", "edit", "create", "str_replace_editor", "apply_patch"}
		return []subscription{
			{SessionStart, "SessionStart", nil},
			{BeforeEdit, "PreToolUse", edits},
			{AfterEdit, "PostToolUse", edits},
			{BeforeCompact, "PreCompact", nil},
			{SessionEnd, "SessionEnd", nil},
			{Prompt, "UserPromptSubmit", nil},
			{Reply, "Stop", nil},
			{ToolResult, "PostToolUse", []string{"Bash", "bash"}},
		}
	}
	return nil
}

func claudeEvents(edits []string) []subscription {
	return []subscription{
		{SessionStart, "SessionStart", nil},
		{BeforeEdit, "PreToolUse", edits},
		{BeforeCompact, "PreCompact", nil},
		{SessionEnd, "SessionEnd", nil},
		{Prompt, "UserPromptSubmit", nil},
		{Reply, "Stop", nil},
		{ToolResult, "PostToolUse", []string{"Bash"}},
	}
}
