package api

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Error is a refusal or a failure, with a code that programs can rely on and a
// hint at what to do next. Find it with errors.As.
type Error = fault.Error

// ErrorCode is an [Error]'s code, spelt as in td's JSON: "not_found", "locked" and so on.
type ErrorCode = fault.Code

// Options say where a project is and who is calling. The zero value means this
// process, in its working directory.
type Options struct {
	// Dir is any directory in the project. It defaults to TD_WORK_DIR.
	Dir string
	// Env stands in for the process's environment, as NAME=value.
	Env []string
	// Source marks the entries written. The MCP server and hooks also join the
	// session that their agent last used.
	Source journal.Source
	// Agent is the agent and the conversation that a hook or an MCP server was told of.
	// For a fork, its Origin is the conversation that it was forked from.
	Agent session.Actor
	// Milestone says whether the hook was called for that conversation's start or end.
	Milestone session.Milestone
	// Notify is called with warnings, and with news of what others did to this session's work.
	Notify func(message string)
	// Trace is called with diagnostics.
	Trace func(message string, keyvals ...any)
	// Now stands in for the clock.
	Now func() time.Time
}
