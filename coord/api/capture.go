package api

import (
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
)

// Backfill is a request to take reasoning from past Claude Code conversations.
type Backfill struct {
	// Transcripts are files. With none, those of the project's worktrees are read.
	Transcripts []string
	// Limit is how many of the newest transcripts to read, or 0 for all.
	Limit int
	// Backend is the model to ask. Empty means the heuristic.
	Backend CaptureBackend
	// DryRun writes nothing and asks no model.
	DryRun bool
	// Progress is called before each transcript is read.
	Progress func(n, of int, path string)
}

// Backfilled is what a backfill added or, in a dry run, would add.
type Backfilled struct {
	Transcripts int  `json:"transcripts"`
	Issues      int  `json:"issues"`
	Entries     int  `json:"entries"`
	ModelCalls  int  `json:"model_calls"`
	DryRun      bool `json:"dry_run"`
	// Unanswered counts the model calls that gave nothing usable. The next run makes them again.
	Unanswered int `json:"unanswered,omitempty"`
}

// CaptureBackend says which model is asked: "heuristic" for none, "agent-sdk", "api" or "hybrid".
type CaptureBackend = model.Backend

// Message is one turn of a conversation. Its Kind is "prompt", "reply" or "tool_result".
type Message = capture.Message

// QueuedMessage is a message that waits to become entries. All its text is masked.
type QueuedMessage = capture.Chunk

// CaptureTally is what came of working through the queue.
type CaptureTally = capture.Tally

// Heard is the part of a conversation that an agent passed to a hook.
type Heard struct {
	Backend  CaptureBackend
	Messages []Message
	// Compacting says that the agent's context is about to be summarised.
	Compacting bool
}
