package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// maxAnswer keeps each text under Claude Code's cap of 10,000 characters, the
// lowest that any host documents.
const maxAnswer = 9500

// answer is what a hook has to say, in terms that are the same for every host. It has no way to say
// "allow", since that would skip the user's own permission prompt. A hook with no objection prints nothing.
type answer struct {
	// denial refuses an edit, and tells the agent why.
	denial string
	// context is added to what the agent knows.
	context string
	// warning is for the user.
	warning string
}

// newAnswer makes the answer from the texts for the agent, and the error that handling the event ended with.
// Only another session's lock stops the agent. Any other error becomes a warning.
func newAnswer(forAgent []string, err error) answer {
	context := strings.TrimSpace(strings.Join(forAgent, "\n"))
	// Hooks also run in directories that do not use Tandem, which is not an error.
	if err == nil || fault.Is(err, fault.NotInitialized) {
		return answer{context: context}
	}
	failure := fault.From(err)
	if failure.Code == fault.Locked {
		denial := fmt.Sprintf("Tandem: %s\nWhat to do: %s\n%s", failure.Message, failure.Hint, context)
		return answer{denial: strings.TrimSpace(denial), context: context}
	}
	warning := fmt.Sprintf("Tandem could not use its store, and let the agent go on: %s (%s)",
		failure.Message, cmp.Or(failure.Hint, "td doctor finds the cause"))
	return answer{warning: warning, context: strings.TrimSpace(warning + "\n" + context)}
}

// output is the JSON that a hook prints. It has the members of every host's format, and a host is sent only its own.
type output struct {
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

	// For agent.DoubleAnswers, which has these members both here and in Specific
	agentOutput
}

type specificOutput struct {
	Event string `json:"hookEventName"`
	agentOutput
}

// agentOutput is the part of the output that is for the agent: a denial, or else context.
type agentOutput struct {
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
		// A host that has a hook after the edit is given the advice then.
		return !agent.Of(e.Host).Has(agent.AfterEdit)
	default:
		return e.mayRebrief() || e.betweenSteps()
	}
}

// takesNews is takesContext for what is told only once, and so only where it is sure to reach the model.
func (e Event) takesNews() bool {
	return e.takesContext() && !slices.Contains(agent.Of(e.Host).Dialect.Deaf, e.Moment)
}

// betweenSteps reports whether the event is a prompt or a tool's result, to which this host lets a hook add.
func (e Event) betweenSteps() bool {
	isStep := e.Moment == agent.Prompt || e.Moment == agent.ToolResult
	return isStep && !slices.Contains(agent.Of(e.Host).Dialect.Deaf, e.Moment)
}

// mayRebrief reports whether to check, at this event, if the agent needs its briefing again. Most hosts
// report a new start after a compaction. With one that does not, the next event that reaches the agent has to do.
func (e Event) mayRebrief() bool {
	reachesAgent := e.Moment == agent.AfterEdit || e.Moment == agent.ToolResult || e.Moment == agent.Prompt
	return reachesAgent && agent.Of(e.Host).Dialect.SilentAfterCompaction
}

// write prints the answer, unless there is nothing in it that the host would take.
func (a answer) write(w io.Writer, e Event) (written bool) {
	out := a.outputFor(e)
	if out == (output{}) {
		return false
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out) == nil
}

// outputFor puts the answer in the format of the event's host.
func (a answer) outputFor(e Event) output {
	denies := a.denial != "" && e.Moment == agent.BeforeEdit
	var toAgent agentOutput
	switch {
	case denies:
		toAgent = agentOutput{PermissionDecision: "deny", PermissionReason: safeAndClipped(a.denial)}
	case e.takesContext():
		toAgent = agentOutput{Context: safeAndClipped(a.context)}
	}
	var specific specificOutput
	if toAgent != (agentOutput{}) {
		specific = specificOutput{Event: e.Name, agentOutput: toAgent}
	}

	format := agent.Of(e.Host).Dialect.Answers
	switch {
	case format == agent.PermissionAnswers:
		return output{
			Permission:    toAgent.PermissionDecision,
			AgentMessage:  toAgent.PermissionReason,
			UserMessage:   toAgent.PermissionReason,
			CursorContext: toAgent.Context,
		}
	case format == agent.DoubleAnswers:
		return output{agentOutput: toAgent, Specific: specific}
	case format == agent.DecisionAnswers && denies:
		return output{Decision: toAgent.PermissionDecision, Reason: toAgent.PermissionReason}
	default:
		return output{Specific: specific, SystemMessage: safeAndClipped(a.warning)}
	}
}

func safeAndClipped(s string) string { return text.Clip(text.Safe(s), maxAnswer) }
