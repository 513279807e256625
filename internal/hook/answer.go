package hook

import (
	"encoding/json"
	"io"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/text"
)

// maxAnswer keeps each text under Claude Code's cap of 10,000 characters, the
// lowest that any host documents.
const maxAnswer = 9500

// answer is what a hook has to say. It cannot express "allow", which would skip
// the user's own permission prompt: no objection is no output.
type answer struct {
	// denial refuses an edit, and tells the agent why.
	denial string
	// context is added to what the agent knows.
	context string
	// warning is for the user.
	warning string
}

// reply has the members of every host's answer; each host is sent only its own.
type reply struct {
	Specific      specificOutput `json:"hookSpecificOutput,omitzero"`
	SystemMessage string         `json:"systemMessage,omitempty"`

	// For agent.DecisionAnswers
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`

	// For agent.PermissionAnswers
	Permission    string `json:"permission,omitempty"`
	AgentMessage  string `json:"agent_message,omitempty"`
	UserMessage   string `json:"user_message,omitempty"`
	CursorContext string `json:"additional_context,omitempty"`

	// For agent.DoubleAnswers
	verdict
}

type specificOutput struct {
	Event string `json:"hookEventName"`
	verdict
}

type verdict struct {
	PermissionDecision string `json:"permissionDecision,omitempty"`
	PermissionReason   string `json:"permissionDecisionReason,omitempty"`
	Context            string `json:"additionalContext,omitempty"`
}

// takesContext reports whether the host passes text on to its agent at this event.
func (e Event) takesContext() bool {
	switch e.Moment {
	case agent.SessionStart, agent.AfterEdit:
		return true
	case agent.BeforeEdit:
		return !agent.Of(e.Host).Has(agent.AfterEdit)
	default:
		return e.mayRebrief()
	}
}

// mayRebrief reports whether the event is a chance to brief an agent that said nothing after a compaction.
func (e Event) mayRebrief() bool {
	reachesAgent := e.Moment == agent.AfterEdit || e.Moment == agent.ToolResult || e.Moment == agent.Prompt
	return reachesAgent && agent.Of(e.Host).Dialect.SilentAfterCompaction
}

func (a answer) write(w io.Writer, e Event) (written bool) {
	shown := a.in(e)
	if shown == (reply{}) {
		return false
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(shown) == nil
}

// in puts the answer in the dialect of the event's host.
func (a answer) in(e Event) reply {
	fit := func(s string) string { return text.Clip(text.Safe(s), maxAnswer) }
	var v verdict
	switch {
	case a.denial != "" && e.Moment == agent.BeforeEdit:
		v = verdict{PermissionDecision: "deny", PermissionReason: fit(a.denial)}
	case e.takesContext():
		v = verdict{Context: fit(a.context)}
	}
	var specific specificOutput
	if v != (verdict{}) {
		specific = specificOutput{Event: e.Name, verdict: v}
	}
	answers := agent.Of(e.Host).Dialect.Answers
	switch {
	case answers == agent.PermissionAnswers:
		return reply{
			Permission: v.PermissionDecision, AgentMessage: v.PermissionReason, UserMessage: v.PermissionReason,
			CursorContext: v.Context,
		}
	case answers == agent.DoubleAnswers:
		return reply{verdict: v, Specific: specific}
	case answers == agent.DecisionAnswers && v.PermissionDecision != "":
		return reply{Decision: v.PermissionDecision, Reason: v.PermissionReason}
	default:
		return reply{Specific: specific, SystemMessage: fit(a.warning)}
	}
}
