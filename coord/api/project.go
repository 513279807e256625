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
	// Agent is the host and conversation that a hook or server was told of, and a fork's parent as its Origin.
	Agent session.Actor
	// Milestone is what a hook was told of that conversation's start or end, if anything.
	Milestone session.Milestone
	// Notify hears warnings, and what others did to this session's work.
	Notify func(message string)
	// Trace hears diagnostics.
	Trace func(message string, keyvals ...any)
	// Now stands in for the clock.
	Now func() time.Time
}
