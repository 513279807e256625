package agent

import "github.com/tandem/tandem/session"

// Dialect is where an agent's hooks differ from Claude Code's, which most agents imitate.
type Dialect struct {
	Answers Answers
	// RunsHooksOf is another agent whose hooks this one runs beside its own.
	// OwnMember is a member of its payloads that the other agent's lack.
	RunsHooksOf session.Kind
	OwnMember   string
	// ParentMember is the member of a sub-agent's payloads that has its parent's id. It is needed for an agent
	// that puts the sub-agent's own id where the conversation's belongs.
	ParentMember string
	// Unnamed tells apart the payloads that do not name their event. The first that fits decides.
	Unnamed []UnnamedEvent
	// CompactsTentatively says that it announces an automatic compaction at every
	// turn, before it looks whether the context is full.
	CompactsTentatively bool
	// SilentAfterCompaction says that it reports no start after a compaction, so the
	// briefing has to go with the next prompt or tool result.
	SilentAfterCompaction bool
	// Deaf lists those of a prompt and a tool's result at which a hook's text is not known to reach the model.
	Deaf []Moment
	// Transcript is the format of its transcript, if replies have to be read from there.
	Transcript Transcript
	// ForkParent is the gjson path, in the first line of a fork's transcript, of the parent's id.
	ForkParent string
}

// Answers is the shape in which an agent takes a hook's answer.
type Answers int

// The shapes of answers.
const (
	// NestedAnswers go under hookSpecificOutput.
	NestedAnswers Answers = iota
	// DoubleAnswers go there and at the top level too, because the agent's editor
	// extension reads the one and its command line the other.
	DoubleAnswers
	// DecisionAnswers are nested, but for a denial, which is a top-level "decision".
	DecisionAnswers
	// PermissionAnswers are flat, with a denial under "permission".
	PermissionAnswers
)

// Transcript is a format of transcripts.
type Transcript int

// The formats that Tandem reads.
const (
	NoTranscript Transcript = iota
	ClaudeTranscript
	// EventTranscript has a line for each event, with its type and its data.
	EventTranscript
)

// UnnamedEvent says which event a payload is, if it has a certain member.
type UnnamedEvent struct {
	Member string
	// Name is empty for an event that Tandem has no use for.
	Name string
}

// NameOfEvent names the event of a payload that does not, given a way to ask for its members.
func (d Dialect) NameOfEvent(has func(member string) bool) string {
	for _, event := range d.Unnamed {
		if has(event.Member) {
			return event.Name
		}
	}
	return ""
}

// Sender is the agent that sent a payload. That is usually the one which the hook was configured for, but
// Cursor and Copilot also run Claude Code's hooks, and are recognised by a member of their own.
func Sender(configured session.Kind, has func(member string) bool) Agent {
	for _, a := range All() {
		if a.Dialect.RunsHooksOf == configured && has(a.Dialect.OwnMember) {
			return a
		}
	}
	return Of(configured)
}
