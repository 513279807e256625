package agent

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/text"
)

// Usage is what an agent has used. Its input includes what came from a cache.
type Usage struct {
	InputTokens, OutputTokens int64
	// Cost is in dollars, and means something only if the agent is Metered.
	Cost    float64
	Metered bool
}

// A Report is what an agent's events have said so far. Each agent's [Headless.Read] fills it in.
//
// Only an event that the agent's own program makes can report trouble. What the model says, and what a tool
// prints, is never searched, so an agent that quotes a usage limit has not met one.
type Report struct {
	action string
	usage  Usage
	// answered says that the model has been heard from.
	answered bool
	// running has the ids of the tool calls that have no result yet, with the action of each.
	running map[string]string
	denied  []string
	// counted is the last of the model's messages whose tokens are in usage.
	counted string
	closed  bool

	// trouble is the last error, unless the model has answered since.
	trouble *trouble
}

// trouble is an error that an agent reported.
type trouble struct {
	// status is the HTTP status, or 0 if the event has none.
	status  int64
	message string
	// failure is set if the event names the kind itself.
	failure Failure
	// resetAt, or else retryAfter, says when a limit ends.
	resetAt    time.Time
	retryAfter time.Duration
	// hopeless says that the agent goes on retrying what cannot succeed.
	hopeless bool
}

const (
	longestAction  = 200
	longestMessage = 500
	mostDenials    = 20
)

// brief makes one short line of a text, and lets go of the rest.
func brief(s string, limit int) string {
	return strings.Clone(text.Clip(text.Line(text.Clip(s, 4*limit)), limit))
}

// progresses notes that the model has answered, so the agent is at work and past any error.
func (r *Report) progresses() {
	r.answered, r.closed, r.trouble = true, false, nil
}

// says notes a text of the model's.
func (r *Report) says(words string) {
	r.progresses()
	if strings.TrimSpace(words) != "" {
		r.action = brief(words, longestAction)
	}
}

// calls notes the start of a tool call.
func (r *Report) calls(id, tool string, arguments gjson.Result) {
	r.says(describeCall(tool, arguments))
	r.waitsFor(id)
}

// describeCall names a tool and what it is used on.
func describeCall(tool string, arguments gjson.Result) string {
	for _, name := range []string{"command", "file_path", "filePath", "path", "pattern", "query", "url", "task_id"} {
		if subject := arguments.Get(name); subject.Type == gjson.String {
			return brief(tool+" "+subject.Str, longestAction)
		}
	}
	return brief(tool, longestAction)
}

// waitsFor notes that silence is to be expected until the id returns.
func (r *Report) waitsFor(id string) {
	if r.running == nil {
		r.running = map[string]string{}
	}
	r.running[strings.Clone(id)] = r.action
}

// returns notes the end of a tool call.
func (r *Report) returns(id string) { delete(r.running, id) }

// isRefused notes the end of a tool call that the agent had no permission for.
func (r *Report) isRefused(id string) {
	r.wasRefused(r.running[id])
	r.returns(id)
}

func (r *Report) wasRefused(call string) {
	isNew := call != "" && !slices.Contains(r.denied, call)
	if isNew && len(r.denied) < mostDenials {
		r.denied = append(r.denied, call)
	}
}

// meets notes an error. One event may say when a limit ends and the next what it is, so the two are put together.
func (r *Report) meets(t trouble) {
	t.message = brief(t.message, longestMessage)
	if r.trouble != nil && t.resetAt.IsZero() {
		t.resetAt = r.trouble.resetAt
	}
	r.trouble = &t
}

// succeeds notes the closing event of a run that went well.
func (r *Report) succeeds() { r.closed, r.running, r.trouble = true, nil, nil }

// fails notes the closing event of a run that did not.
func (r *Report) fails(t trouble) {
	r.meets(t)
	r.closed, r.running = true, nil
}

// sum adds up the numbers at some paths.
func sum(value gjson.Result, paths ...string) int64 {
	var total int64
	for _, path := range paths {
		total += value.Get(path).Int()
	}
	return total
}
