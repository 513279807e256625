package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// Event is a host's payload, in terms that are the same for every host.
type Event struct {
	// Host is who sent it. Cursor also runs Claude Code's hooks, so it is not always the host that was set up.
	Host session.Kind
	// Moment is empty for an event that Tandem has no use for.
	Moment agent.Moment
	// Name is the host's own name for the event, which its answer must repeat.
	Name         string
	Conversation string
	// SubAgent is the id of the sub-agent that the event happened in, if the host says so.
	SubAgent string
	// Cause is the host's word for why a conversation starts or ends, such as "clear" or "fork".
	Cause string
	// ForkedFrom is a fork's parent, if the payload names it.
	ForkedFrom string
	// Dir is where the agent is working; empty if the host does not say.
	Dir        string
	Transcript string
	// Files are what an edit changes: absolute, or else relative to Dir.
	Files []string
	// Text is the prompt, the reply or the tool's output.
	Text string
	// Command is the shell command whose output Text is.
	Command string
	// Tentative marks a compaction that may not happen.
	Tentative bool
}

// Parse reads a payload for a hook that is in the settings of the configured host. Hosts change their formats,
// so a field that is missing or has another type is left empty. Only input that is not a JSON object is an error.
func Parse(configured session.Kind, data string) (Event, error) {
	if !isJSON(data) || !gjson.Parse(data).IsObject() {
		return Event{}, errors.New("the hook's input is not a JSON object")
	}
	payload := fields(gjson.Parse(data).Map())
	host := agent.Sender(configured, payload.has)
	roots := workspaceRoots(payload)
	// Hosts give the directory in one of three ways.
	dir := cmp.Or(nativePath(payload.text("cwd")), payload["workspace"].Get("current_dir").Str, cmp.Or(roots...))
	event := Event{
		Host:         host.Kind,
		Name:         cmp.Or(payload.text("hook_event_name"), host.Dialect.NameOfEvent(payload.has)),
		Conversation: payload.text(host.Dialect.ParentMember, "conversation_id", "session_id", "sessionId"),
		SubAgent:     subAgentOf(payload, host.Dialect),
		Transcript:   payload.text("transcript_path", "transcriptPath"),
		Dir:          dir,
	}
	event.Moment, _ = host.Moment(event.Name, payload.text("tool_name", "toolName"))
	input := unquoted(payload.first("tool_input", "toolArgs"))
	switch event.Moment {
	case agent.SessionStart:
		event.Cause = payload.text("source")
		event.ForkedFrom = payload.text("forked_from_id")
	case agent.SessionEnd:
		event.Cause = payload.text("reason")
	case agent.BeforeEdit, agent.AfterEdit:
		event.Files = editedFiles(input)
		if payload.text("cwd") == "" {
			event.Dir = cmp.Or(rootBeingEdited(roots, event.Files), dir)
		}
	case agent.BeforeCompact:
		event.Tentative = host.Dialect.CompactsTentatively && payload.text("trigger") == "auto"
	case agent.Prompt:
		event.Text = payload.text("prompt")
	case agent.Reply:
		event.Text = payload.text("last_assistant_message", "prompt_response", "text")
	case agent.ToolResult:
		event.Command = input.Get("command").Str
		event.Text = toolOutput(payload.first("tool_response", "tool_output", "tool_result", "toolResult"))
	}
	return event, nil
}

// subAgentOf is empty for the agent itself. Claude Code and Codex send agent_id only from a sub-agent.
func subAgentOf(payload fields, dialect agent.Dialect) string {
	if dialect.ParentMember == "" {
		return payload.text("agent_id")
	}
	if payload.text(dialect.ParentMember) == "" {
		return ""
	}
	return payload.text("session_id", "sessionId")
}

// fields is a JSON object whose members go by different names on different hosts.
type fields map[string]gjson.Result

// first returns the value of the first of the names that the object has.
func (f fields) first(names ...string) gjson.Result {
	for _, name := range names {
		if value := f[name]; value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

func (f fields) text(names ...string) string { return f.first(names...).Str }

func (f fields) has(name string) bool { return f[name].Exists() }

// isJSON leaves the check to encoding/json, which limits nesting. The check in gjson
// recurses once for each level, and would overflow the stack on a few megabytes of "[".
func isJSON(data string) bool { return json.Valid([]byte(data)) }

// workspaceRoots lists the folders that an editor has open in its window.
func workspaceRoots(payload fields) []string {
	var roots []string
	for _, root := range payload["workspace_roots"].Array() {
		roots = append(roots, nativePath(root.Str))
	}
	return roots
}

// nativePath turns /c:/Users, which is how editors send a path on Windows, into c:\Users.
func nativePath(path string) string {
	startsWithDrive := len(path) >= 3 && path[0] == '/' && unicode.IsLetter(rune(path[1])) && path[2] == ':'
	if startsWithDrive {
		return filepath.FromSlash(path[1:])
	}
	return path
}

// rootBeingEdited picks, from an editor's open folders, the one that has the first of the files. It may be empty.
func rootBeingEdited(roots, files []string) string {
	if len(files) == 0 {
		return ""
	}
	for _, root := range roots {
		relative, err := filepath.Rel(root, files[0])
		if err == nil && filepath.IsLocal(relative) {
			return root
		}
	}
	return ""
}

// unquoted parses an object that was sent as a string of JSON. Any other value is returned as it is.
func unquoted(value gjson.Result) gjson.Result {
	if strings.HasPrefix(value.Str, "{") && isJSON(value.Str) {
		return gjson.Parse(value.Str)
	}
	return value
}

// editedFiles finds the files in an editing tool's input, which either names one file or holds a patch.
func editedFiles(input gjson.Result) []string {
	if input.Type == gjson.String {
		return patchedFiles(input.Str)
	}
	args := fields(input.Map())
	if args.text("command") == "view" {
		return nil // Copilot's str_replace_editor is only reading the file
	}
	file := args.text("file_path", "notebook_path", "path", "filePath", "target_file")
	if file != "" {
		return []string{nativePath(file)}
	}
	patch := args.first("command", "input", "patch", "patchText")
	// Codex may send a command line: ["apply_patch", PATCH].
	words := patch.Array()
	if patch.IsArray() && len(words) > 0 {
		patch = words[len(words)-1]
	}
	return patchedFiles(patch.Str)
}

// patchedFiles lists the files that a patch for the apply_patch tool names, each once.
func patchedFiles(patch string) []string {
	var files []string
	for line := range strings.Lines(patch) {
		file := fileInPatchHeader(line)
		if file != "" && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files
}

// fileInPatchHeader is empty for a line that is not a header. A line of a file's content
// starts with a space, + or -, so it cannot be taken for one.
func fileInPatchHeader(line string) string {
	for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
		if file, found := strings.CutPrefix(line, header); found {
			return strings.TrimSpace(file)
		}
	}
	return ""
}

// toolOutput finds what a shell command printed in its tool's result, which is a string or an object.
func toolOutput(result gjson.Result) string {
	result = unquoted(result)
	if !result.IsObject() {
		return result.Str
	}
	parts := fields(result.Map())
	output := parts.text("stdout", "output", "llmContent", "text_result_for_llm", "textResultForLlm")
	return strings.TrimSpace(output + "\n" + parts.text("stderr"))
}
