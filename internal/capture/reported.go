package capture

import (
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/session"
)

// Reported is what an agent's hook reported of the conversation at one moment.
type Reported struct {
	Agent  session.Kind
	Moment agent.Moment
	// Text is the prompt, the reply or a command's output. Some agents leave out the reply.
	Text string
	// Command is the shell command whose output Text is.
	Command string
	// Transcript is the path of the agent's own record of the conversation.
	Transcript string
}

// WorthCapturing is false for the output of any command but a test run, since only test results become entries.
func (r Reported) WorthCapturing() bool {
	return r.Moment != agent.ToolResult || classify.RunsTests(r.Command)
}

// Messages returns what was said. Before a compaction, and for an agent that leaves out its reply, that is
// read from the transcript.
func (r Reported) Messages() []Message {
	switch {
	case r.Moment == agent.Prompt:
		return []Message{{Kind: Prompt, Text: r.Text}}
	case r.Moment == agent.ToolResult:
		return []Message{{Kind: Output, Text: r.Text, Command: r.Command}}
	case r.Text != "":
		return []Message{{Kind: Reply, Text: r.Text}}
	default:
		return r.messagesInTranscript()
	}
}

// messagesInTranscript returns none if the transcript cannot be read, so that the agent is not disturbed.
func (r Reported) messagesInTranscript() []Message {
	switch agent.Of(r.Agent).Dialect.Transcript {
	case agent.ClaudeTranscript:
		transcript, err := ReadTranscript(r.Transcript)
		if err == nil {
			return transcript.Tail()
		}
	case agent.EventTranscript:
		// A compaction comes in the middle of a turn, when no reply is on its way.
		var patience time.Duration
		if r.Moment == agent.Reply {
			patience = 2 * time.Second
		}
		reply := AwaitReply(r.Transcript, patience)
		if reply != "" {
			return []Message{{Kind: Reply, Text: reply}}
		}
	}
	return nil
}
