package agent

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

// Progress is how an agent is getting on.
type Progress struct {
	// Action is the last thing that it did or said, as one short line.
	Action string
	Usage  Usage
	// ToolRunning says that it is waiting for a command, so silence is no sign of a hang.
	ToolRunning bool
	// Closed says that it has given its closing event, and has only to exit.
	Closed bool
	// Lines grows with every piece of output.
	Lines int64
	// Asking says that its output ends in a question for a person. If it then stays silent, it is waiting for one.
	Asking bool
	// Failure is set if it is still running, but will get nowhere.
	Failure Failure
}

// A Reader follows the output of a headless agent. It may be used from several goroutines.
type Reader struct {
	headless Headless

	mu             sync.Mutex
	report         Report
	stdout, stderr stream
	writes, events int64
	// plain has the last lines, from both streams, that were not events.
	plain []string
}

const (
	// longestEvent is how much of a line is read. Only a tool's output is longer, and that follows the event's ids.
	longestEvent = 1 << 20
	plainLines   = 12
)

// NewReader makes a reader for a kind of agent. Any other kind is a command of the user's, whose output is plain text.
func NewReader(kind session.Kind) *Reader {
	r := &Reader{headless: Of(kind).Headless}
	r.stdout = stream{reader: r, hasEvents: true}
	r.stderr = stream{reader: r}
	return r
}

// Stdout takes the agent's standard output. It never fails.
func (r *Reader) Stdout() io.Writer { return &r.stdout }

// Stderr takes the agent's standard error. It never fails.
func (r *Reader) Stderr() io.Writer { return &r.stderr }

// ReadUsage takes the text of the job's [Job.UsageFile].
func (r *Reader) ReadUsage(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.headless.ReadUsage != nil && text != "" {
		r.report.usage = r.headless.ReadUsage(gjson.Parse(text))
	}
}

// Progress says how the agent is getting on.
func (r *Reader) Progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	progress := Progress{
		Action:      r.report.action,
		Usage:       r.report.usage,
		ToolRunning: len(r.report.running) > 0,
		Closed:      r.report.closed,
		Lines:       r.writes,
		Asking:      r.question() != "",
	}
	if t := r.report.trouble; t != nil && t.hopeless {
		progress.Failure = t.kind()
	}
	// A command of the user's may be echoing its prompt, but an agent has no such words before its first event.
	if progress.Asking && !r.isCommand() && r.events == 0 {
		progress.Failure = NeedsPermission
	}
	return progress
}

func (r *Reader) isCommand() bool { return r.headless.Read == nil }

// lastWords are the last lines that were not events. A question has no line end, so those that lack one count.
func (r *Reader) lastWords() []string {
	words := slices.Clone(r.plain)
	for _, unfinished := range [][]byte{r.stdout.line, r.stderr.line} {
		if line := brief(string(unfinished[:min(len(unfinished), longestMessage)]), longestMessage); isPlain(line) {
			words = append(words, line)
		}
	}
	return words
}

func isPlain(line string) bool { return line != "" && !strings.HasPrefix(line, "{") }

// take reads one line.
func (r *Reader) take(line string, mayBeEvent bool) {
	line = strings.TrimSpace(line)
	if mayBeEvent && strings.HasPrefix(line, "{") {
		r.takeEvent(gjson.Parse(line))
		return
	}
	if line == "" {
		return
	}
	r.plain = append(r.plain, brief(line, longestMessage))
	r.plain = r.plain[max(0, len(r.plain)-plainLines):]
	if r.isCommand() {
		r.report.action = brief(line, longestAction)
	}
}

func (r *Reader) takeEvent(event gjson.Result) {
	r.events++
	r.plain = nil
	if !r.isCommand() {
		r.headless.Read(&r.report, event)
		return
	}
	// A command may wrap Claude Code, or report its own cost in the same form.
	if event.Get("type").Str == "result" {
		r.report.usage = claudeCodeUsage(event)
	}
}

// stream cuts one of an agent's outputs into lines.
type stream struct {
	reader    *Reader
	hasEvents bool
	line      []byte
}

func (s *stream) Write(p []byte) (int, error) {
	s.reader.mu.Lock()
	defer s.reader.mu.Unlock()
	s.reader.writes++
	for piece := range bytes.Lines(p) {
		room := longestEvent - len(s.line)
		s.line = append(s.line, piece[:min(len(piece), room)]...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			s.flush()
		}
	}
	return len(p), nil
}

func (s *stream) flush() {
	s.reader.take(string(s.line), s.hasEvents)
	s.line = nil
}
