package agent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Failure is why a headless run did not end normally. It is "" for one that did.
type Failure string

// Only a crash can be the doing of the issue that the agent was given.
const (
	// UsageLimit means that the provider will take no more for now: a quota, a rate limit, or an overload.
	UsageLimit Failure = "usage_limit"
	// LoggedOut means that the provider does not accept the agent's login or key, or that it has none.
	LoggedOut Failure = "logged_out"
	// CannotStart means that the agent did not run, or has no such model.
	CannotStart Failure = "cannot_start"
	// Offline means that it could not reach its provider.
	Offline Failure = "offline"
	// NeedsPermission means that it wanted a person to trust the folder or allow a tool.
	NeedsPermission Failure = "needs_permission"
	// Crashed is any other failure.
	Crashed Failure = "crashed"
)

// Ending is how a headless run ended. It says nothing of whether the work was done.
type Ending struct {
	Failure Failure
	// Message is the agent's own account of a failure.
	Message string
	// ResetAt is when a usage limit ends. It is zero if the agent did not say.
	ResetAt time.Time
	// Denied are the tool calls that were refused for want of permission, also in a run that ended normally.
	Denied []string
}

// Ending judges a run that has exited. A status above 128 is a signal's.
func (r *Reader) Ending(status int, now time.Time) Ending {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stdout.flush()
	r.stderr.flush()

	ending := Ending{Denied: slices.Clone(r.report.denied)}
	// An agent that lingers after its closing event is ended by a signal, and its work still counts.
	finished := status == 0 || r.report.closed
	if finished && r.report.trouble == nil {
		return ending
	}
	cause := r.cause(status)
	ending.Failure = cause.kind()
	ending.Message = cmp.Or(cause.message, fmt.Sprintf("exit status %d", status))
	if ending.Failure == UsageLimit {
		ending.ResetAt = cause.reset(now)
	}
	return ending
}

// cause finds the best account of why a run failed.
func (r *Reader) cause(status int) trouble {
	const notExecutable, notFound, firstSignal = 126, 127, 129
	if reported := r.report.trouble; reported != nil {
		cause := *reported
		if cause.kind() == Crashed {
			cause.failure = r.headless.Statuses[status]
		}
		return cause
	}
	if question := r.question(); question != "" {
		return trouble{failure: NeedsPermission, message: question}
	}

	words := r.lastWords()
	cause := trouble{failure: r.headless.Statuses[status], message: brief(lastOf(words, 3), longestMessage)}
	if cause.failure != "" {
		return cause
	}
	// Before the model has answered, what the agent prints is its own, and cannot be a quotation.
	ownWords := !r.isCommand() && (!r.report.answered || r.headless.ErrorsOnStderr)
	if ownWords && status < firstSignal {
		cause.failure = failureNamedIn(strings.Join(words, "\n"))
	}
	shellFailed := r.isCommand() && (status == notExecutable || status == notFound)
	neverBegan := !r.isCommand() && r.events == 0 && status < firstSignal
	if cause.failure == "" && (shellFailed || neverBegan) {
		cause.failure = CannotStart
	}
	cause.failure = cmp.Or(cause.failure, Crashed)
	return cause
}

func lastOf(lines []string, count int) string {
	return strings.Join(lines[max(0, len(lines)-count):], " ")
}

// question finds a request for trust or permission in the last lines of output, where the choices may follow it.
func (r *Reader) question() string {
	if r.report.answered {
		return ""
	}
	const linesOfChoices = 5
	words := r.lastWords()
	for _, line := range slices.Backward(words[max(0, len(words)-linesOfChoices):]) {
		lower := strings.ToLower(line)
		asksLeave := strings.Contains(lower, "?") && mentions(lower, "trust", "allow", "permission", "to proceed")
		if asksLeave || mentions(lower, "[y/n]", "(y/n)", "trust required") {
			return line
		}
	}
	return ""
}

// kind judges an error by what the event calls it, by its HTTP status, or else by its words.
func (t trouble) kind() Failure {
	return cmp.Or(t.failure, failureOfStatus(t.status), failureNamedIn(t.message), Crashed)
}

func failureOfStatus(status int64) Failure {
	switch status {
	case 401:
		return LoggedOut
	case 402, 429, 503, 529:
		return UsageLimit
	case 403, 404: // a model that the account may not use, or that does not exist
		return CannotStart
	}
	return ""
}

// failureNamedIn reads an error's message. It returns "" for one that it does not know.
func failureNamedIn(message string) Failure {
	message = strings.ToLower(message)
	switch {
	case mentions(message, "usage limit", "rate limit", "rate_limit", "hit your limit", "quota", "resource_exhausted",
		"too many requests", "out of credits", "credit balance", "at capacity", "overloaded", "high demand"):
		return UsageLimit
	case mentions(message, "unauthorized", "unauthenticated", "authentication", "not logged in", "/login",
		"sign in again", "api key", "api_key", "auth method", "missing environment variable"):
		return LoggedOut
	case mentions(message, "not trusted", "untrusted", "trusted directory", "trust required"):
		return NeedsPermission
	case mentions(message, "econnrefused", "enotfound", "unable to connect", "cannot connect", "connection error",
		"error sending request", "fetch failed"):
		return Offline
	case mentions(message, "model not found"):
		return CannotStart
	}
	var status int64
	if match := regexp.MustCompile(`\bstatus:? (\d{3})\b`).FindStringSubmatch(message); match != nil {
		_, _ = fmt.Sscan(match[1], &status) // It is three digits.
	}
	return failureOfStatus(status)
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
