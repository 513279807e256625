package capture

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Transcript is what matters of one Claude Code conversation.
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

// ReadTranscript reads a transcript. The format is Claude Code's own and drifts,
// and the last line may be half written, so a line that is not understood is passed over.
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
	lines, understood := bufio.NewReader(text.Decode(file)), false
	for err == nil {
		var line string
		line, err = lines.ReadString('\n')
		// gjson's own check would overflow the stack on a line that is nested deeply enough.
		if json.Valid([]byte(line)) {
			fields := gjson.Parse(line).Map()
			understood = understood || fields["type"].Exists()
			t.take(fields)
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, fault.New(fault.InvalidInput, "cannot read the transcript: %w", err)
	}
	if !understood {
		return nil, fault.New(fault.InvalidInput, "%s is not a Claude Code transcript, which has one JSON object on each line", path)
	}
	t.Conversation = cmp.Or(t.Conversation, strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	return t, nil
}

// Tail is the messages since the last compaction.
func (t *Transcript) Tail() []Message { return t.Messages[t.compacted:] }

// Task words the conversation as an issue.
func (t *Transcript) Task() (title, goal string) {
	for _, m := range t.Messages {
		if title, goal = m.Task(); title != "" {
			break
		}
	}
	summary, _ := Message{Kind: Prompt, Text: t.Summary}.Task()
	return cmp.Or(summary, title, "Conversation "+text.Clip(text.Line(t.Conversation), 40)), goal
}

func (t *Transcript) take(line map[string]gjson.Result) {
	t.Conversation, t.Dir = cmp.Or(t.Conversation, line["sessionId"].Str), cmp.Or(t.Dir, line["cwd"].Str)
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
		t.takeContent(Prompt, line["message"].Get("content"), at)
	case "assistant":
		t.takeContent(Reply, line["message"].Get("content"), at)
	}
}

func (t *Transcript) takeContent(kind Kind, content gjson.Result, at time.Time) {
	if words := textOf(content); words != "" {
		t.Messages = append(t.Messages, Message{Kind: kind, Text: words, At: at})
	}
	for _, block := range content.Array() {
		if block.Get("type").Str == "tool_use" && block.Get("name").Str == "Bash" {
			t.commands[block.Get("id").Str] = block.Get("input.command").Str
		}
		if call := block.Get("tool_use_id").Str; t.commands[call] != "" {
			t.Messages = append(t.Messages, Message{Output, textOf(block.Get("content")), t.commands[call], at})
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

// textOf reads content that is a string or a list of blocks. It copies, so that the line can be freed.
func textOf(content gjson.Result) string {
	var words strings.Builder
	words.WriteString(content.Str)
	for _, block := range content.Get(`#(type=="text")#.text`).Array() {
		words.WriteString("\n" + block.Str)
	}
	return strings.TrimSpace(words.String())
}

// FindTranscripts lists the transcripts of conversations that may have begun in
// one of the worktrees, or below it, newest first. [Transcript.BelongsTo] decides.
func FindTranscripts(claudeDir string, worktrees []string) []string {
	projects := filepath.Join(claudeDir, "projects")
	dirs, _ := os.ReadDir(projects) // without it there are none
	var paths []string
	changed := map[string]time.Time{}
	for _, dir := range dirs {
		if !slices.ContainsFunc(worktrees, func(root string) bool { return strings.HasPrefix(dir.Name(), dirName(root)) }) {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(projects, dir.Name()))
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.Size() > 0 && filepath.Ext(file.Name()) == ".jsonl" {
				path := filepath.Join(projects, dir.Name(), file.Name())
				paths, changed[path] = append(paths, path), info.ModTime()
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return paths
}

// BelongsTo reports whether the transcript found at path is of one of the
// worktrees. Its directory's name cannot tell shop/api from shop-api, so the
// directory that it records decides, unless the transcript was moved since.
func (t *Transcript) BelongsTo(path string, worktrees []string) bool {
	filedUnder := filepath.Base(filepath.Dir(path))
	moved := t.Dir == "" || !strings.HasPrefix(filedUnder, dirName(t.Dir))
	return slices.ContainsFunc(worktrees, func(root string) bool {
		below, err := filepath.Rel(root, t.Dir)
		return err == nil && filepath.IsLocal(below) || moved && filedUnder == dirName(root)
	})
}

// dirName is how Claude Code names a project's directory, without the hash that follows a long one.
func dirName(dir string) string {
	const longest = 200
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, dir)
	return name[:min(len(name), longest)]
}
