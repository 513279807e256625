package capture

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Transcript is the part of one Claude Code conversation that capture uses.
type Transcript struct {
	Conversation string
	// Summary is the title that Claude Code gave it, if any.
	Summary string
	// Dir is where the conversation began.
	Dir      string
	Messages []Message

	// compacted counts the messages before the last compaction.
	compacted int
	// commands are the shell commands still running, by their call's id.
	commands map[string]string
}

// ReadTranscript reads a transcript. It skips a line that it does not understand, since Claude Code changes the format
// from one version to the next, and the last line may be half written.
func ReadTranscript(path string) (*Transcript, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fault.New(fault.InvalidInput, "%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.NotFound, "cannot read the transcript: %w", err)
	}
	defer file.Close()
	t := &Transcript{commands: map[string]string{}}
	understood, err := t.readLines(bufio.NewReader(text.Decode(file)))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "cannot read the transcript: %w", err)
	}
	if !understood {
		return nil, fault.New(fault.InvalidInput,
			"%s is not a Claude Code transcript, which has one JSON object on each line", path)
	}
	t.Conversation = cmp.Or(t.Conversation, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	return t, nil
}

// readLines reads to the end, and reports whether any line looked like one of a transcript.
func (t *Transcript) readLines(lines *bufio.Reader) (understood bool, err error) {
	for {
		line, err := lines.ReadString('\n')
		// gjson's own check would overflow the stack on a line that is nested deeply enough.
		if json.Valid([]byte(line)) {
			fields := gjson.Parse(line).Map()
			understood = understood || fields["type"].Exists()
			t.addLine(fields)
		}
		if errors.Is(err, io.EOF) {
			return understood, nil
		}
		if err != nil {
			return false, err
		}
	}
}

// Tail returns the messages since the last compaction.
func (t *Transcript) Tail() []Message { return t.Messages[t.compacted:] }

// Task returns a title and a goal for an issue about the conversation. They come from the first prompt that describes
// a task, but Claude Code's own summary makes the better title.
func (t *Transcript) Task() (title, goal string) {
	for _, m := range t.Messages {
		title, goal = m.Task()
		if title != "" {
			break
		}
	}
	summary, _ := Message{Kind: Prompt, Text: t.Summary}.Task()
	return cmp.Or(summary, title, "Conversation "+text.Clip(text.Line(t.Conversation), 40)), goal
}

// addLine takes in one line of the transcript.
func (t *Transcript) addLine(line map[string]gjson.Result) {
	t.Conversation = cmp.Or(t.Conversation, line["sessionId"].Str)
	t.Dir = cmp.Or(t.Dir, line["cwd"].Str)
	// These mark Claude Code's own notes, its summary after a compaction, and a subagent's turns.
	if line["isMeta"].Bool() || line["isCompactSummary"].Bool() || line["isSidechain"].Bool() {
		return
	}
	at := timeOf(line["timestamp"].Str)
	switch line["type"].Str {
	case "summary":
		t.Summary = line["summary"].Str
	case "system":
		if line["subtype"].Str == "compact_boundary" {
			t.compacted = len(t.Messages)
		}
	case "user":
		t.addContent(Prompt, line["message"].Get("content"), at)
	case "assistant":
		t.addContent(Reply, line["message"].Get("content"), at)
	}
}

// addContent takes in the text of one turn, and the output of any shell commands that end in it.
func (t *Transcript) addContent(kind Kind, content gjson.Result, at time.Time) {
	if words := textOf(content); words != "" {
		t.Messages = append(t.Messages, Message{Kind: kind, Text: words, At: at})
	}
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_use" && block.Get("name").Str == "Bash" {
			t.commands[block.Get("id").Str] = block.Get("input.command").Str
		}
		call := block.Get("tool_use_id").Str
		if command := t.commands[call]; command != "" {
			output := Message{Kind: Output, Text: textOf(block.Get("content")), Command: command, At: at}
			t.Messages = append(t.Messages, output)
			delete(t.commands, call)
		}
	}
}

// timeOf is the zero time for a stamp that it cannot read.
func timeOf(stamp string) time.Time {
	stamp = strings.Replace(stamp, " ", "T", 1)
	at, err := time.Parse(time.RFC3339, stamp)
	if err != nil {
		at, _ = time.Parse("2006-01-02T15:04:05Z0700", stamp)
	}
	return at
}

// textOf reads content that is a string or a list of blocks. It returns a copy, so that keeping a short message does
// not keep its whole line in memory.
func textOf(content gjson.Result) string {
	var words strings.Builder
	words.WriteString(content.Str)
	for _, block := range content.Get(`#(type=="text")#.text`).Array() {
		words.WriteString("\n" + block.Str)
	}
	return strings.TrimSpace(words.String())
}
