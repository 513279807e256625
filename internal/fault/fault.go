// Package fault is the one error value that every front end knows how to show:
// a stable code for programs, a message that names the cause, and a hint that
// names the next step.
package fault

import (
	"errors"
	"fmt"
)

// Code tells programs what kind of failure happened. Codes never change.
type Code string

// The codes. Usage exits with status 2, every other with 1.
const (
	Usage             Code = "usage"
	InvalidInput      Code = "invalid_input"
	NotFound          Code = "not_found"
	Ambiguous         Code = "ambiguous_id"
	Conflict          Code = "conflict"
	WrongStatus       Code = "invalid_transition"
	Cycle             Code = "cycle"
	NothingReady      Code = "nothing_ready"
	CannotSelfApprove Code = "cannot_self_approve"
	ReviewRequired    Code = "review_required"
	StaleSubmission   Code = "stale_submission"
	UncommittedWork   Code = "uncommitted_work"
	UnmergedWork      Code = "unmerged_work"
	MergeConflict     Code = "merge_conflict"
	CheckFailed       Code = "check_failed"
	CheckBroken       Code = "check_broken"
	Locked            Code = "locked"
	Forbidden         Code = "forbidden"
	Timeout           Code = "timeout"
	Unreachable       Code = "unreachable"
	ChangesRequested  Code = "changes_requested"
	OutcomeUnknown    Code = "outcome_unknown"
	NoActiveSession   Code = "no_active_session"
	NotInitialized    Code = "not_initialized"
	ReadOnly          Code = "read_only"
	DamagedLog        Code = "damaged_log"
	UpgradeRequired   Code = "upgrade_required"
	Storage           Code = "database_error"
	Git               Code = "git_error"
	Failed            Code = "failed"
)

// Error is a failure or a refusal.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	Hint    string `json:"hint"`
	cause   error
}

// New makes an Error. As with fmt.Errorf, %w keeps the cause.
func New(code Code, format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	return &Error{Code: code, Message: cause.Error(), cause: cause}
}

// WithHint sets what the caller should do next.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Error returns the message, without the hint.
func (e *Error) Error() string { return e.Message }

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.cause }

// From presents any error as an Error, keeping what was wrapped around it.
func From(err error) *Error {
	shown := &Error{Code: Failed, Message: err.Error(), cause: err}
	if known, ok := errors.AsType[*Error](err); ok {
		shown.Code, shown.Hint = known.Code, known.Hint
	}
	return shown
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}
