package hook

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/sys/process"
)

// capture queues what the event says, if the user asked for that, and leaves the rest to a worker.
func (h *handler) capture(ctx context.Context, p *coord.Project) error {
	backend := cmp.Or(h.backend, p.Capture().Backend(h.event.Host))
	ordinaryOutput := h.event.Moment == agent.ToolResult && !classify.RunsTests(h.event.Command)
	if backend == "" || ordinaryOutput {
		return nil
	}
	heard := coord.Heard{Backend: backend, Messages: h.event.messages(), Compacting: h.event.Moment == agent.BeforeCompact}
	if work, err := p.Capture().Hear(ctx, heard); err != nil || !work {
		return err
	}
	return h.startWorker(p, backend)
}

func (e Event) messages() []capture.Message {
	switch {
	case e.Moment == agent.Prompt:
		return []capture.Message{{Kind: capture.Prompt, Text: e.Text}}
	case e.Moment == agent.ToolResult:
		return []capture.Message{{Kind: capture.Output, Text: e.Text, Command: e.Command}}
	case e.Text != "":
		return []capture.Message{{Kind: capture.Reply, Text: e.Text}}
	default:
		return e.messagesInTranscript()
	}
}

// messagesInTranscript is for a compaction, and for a host that does not pass its reply along.
func (e Event) messagesInTranscript() []capture.Message {
	switch agent.Of(e.Host).Dialect.Transcript {
	case agent.ClaudeTranscript:
		if transcript, err := capture.ReadTranscript(e.Transcript); err == nil {
			return transcript.Tail()
		}
	case agent.EventTranscript:
		// A compaction comes in the middle of a turn, when no reply is on its way.
		var patience time.Duration
		if e.Moment == agent.Reply {
			patience = 2 * time.Second
		}
		if reply := capture.AwaitReply(e.Transcript, patience); reply != "" {
			return []capture.Message{{Kind: capture.Reply, Text: reply}}
		}
	}
	return nil
}

// startWorker gives it none of the hook's streams, which the host would wait on.
func (h *handler) startWorker(p *coord.Project, backend model.Backend) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	worker := exec.Command(self, "pending", "drain", "--backend", string(backend), "--work-dir", p.Root())
	worker.Dir, worker.Env = p.StoreDir(), h.opts.Env
	return process.StartDetached(worker)
}
