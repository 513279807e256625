package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/sys/process"
)

// ChildMarker is set for the claude that Tandem runs. Should its hooks fire
// after all, they see it and do nothing, so capture cannot trigger itself.
const ChildMarker = "TD_CAPTURE_CHILD"

const (
	claudeTimeout = 90 * time.Second
	// An alias, which claude keeps pointed at a model that is in service.
	defaultClaudeModel = "haiku"
)

func askClaude(ctx context.Context, env Env, q question) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, claudeTimeout)
	defer cancel()

	// On Windows claude is a batch file, whose command line ends at the first newline. So no argument may
	// have one: the instructions go in a file and the text on stdin. The flags that confine it come first.
	instructions, err := writeTemporary(q.instructions())
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = os.Remove(instructions) }()

	// Safe mode drops hooks, plugins and MCP servers but keeps the login, which --bare would not.
	cmd := exec.CommandContext(ctx, "claude", "-p",
		"--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", "",
		"--settings", `{"disableAllHooks":true}`,
		"--model", cmp.Or(q.model, env.Setting("AGENT_SDK_MODEL"), defaultClaudeModel),
		"--output-format", "json", "--system-prompt-file", instructions)
	// With CLAUDECODE set, claude would refuse to start inside another session.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "CLAUDECODE=") })
	cmd.Env = append(cmd.Env, ChildMarker+"=1")
	var stdout, stderr head
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = os.TempDir(), strings.NewReader(q.excerpt()), &stdout, &stderr
	cmd.WaitDelay = time.Second
	process.KillGroupOnCancel(cmd)

	err = cmd.Run()
	if ctx.Err() != nil {
		return reply{}, ctx.Err()
	}
	if result, ok := resultIn(string(stdout)); ok {
		return readResult(result)
	}
	if err != nil {
		return reply{}, fmt.Errorf("%w %s %s", err, stderr, stdout)
	}
	return reply{text: string(stdout)}, nil
}

// resultIn finds claude's result among the banners that wrappers print around it.
func resultIn(output string) (gjson.Result, bool) {
	for value := range jsonValues(output) {
		for _, message := range value.Array() {
			if message.Get("type").Str == "result" || message.Get("result").Exists() {
				return message, true
			}
		}
	}
	return gjson.Result{}, false
}

func readResult(result gjson.Result) (reply, error) {
	r := reply{text: result.Get("result").Str, stopReason: result.Get("stop_reason").Str}
	// Claude may count these two as errors, but they are about the text and not about the back end.
	stoppedEarly := r.stopReason == stopRefusal || r.cutOff()
	if result.Get("is_error").Bool() && !stoppedEarly {
		return reply{}, errors.New(cmp.Or(r.text, result.Get("subtype").Str, "claude reported an error"))
	}
	return r, nil
}

func writeTemporary(content string) (path string, err error) {
	file, err := os.CreateTemp("", "td-instructions-*.txt")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// head keeps the start of a stream and drains the rest.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxAnswer-len(*h))]...)
	return len(p), nil
}
