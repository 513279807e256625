package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
)

// ChildMarker is set for the claude that Tandem runs. Should its hooks fire
// after all, they see it and do nothing, so capture cannot trigger itself.
const ChildMarker = "TD_CAPTURE_CHILD"

const (
	claudeTimeout = 90 * time.Second
	// defaultClaudeModel is an alias, which claude keeps pointed at a model that is in service.
	defaultClaudeModel = "haiku"
)

// askClaude runs the user's own claude program on a question.
func askClaude(ctx context.Context, env Env, q question) (reply, error) {
	ctx, cancel := context.WithTimeout(ctx, claudeTimeout)
	defer cancel()

	// On Windows claude is a batch file, whose command line ends at the first newline. So no argument may
	// have one: the instructions go in a file and the text on stdin.
	instructions, err := writeTemporary(q.instructions())
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = os.Remove(instructions) }()

	// Safe mode drops hooks, plugins and MCP servers but keeps the login, which --bare would not. The flags that
	// confine claude come first, so that they would survive a command line that is cut short.
	cmd := exec.CommandContext(ctx, "claude", "-p",
		"--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools", "",
		"--settings", `{"disableAllHooks":true}`,
		"--model", cmp.Or(q.model, env.Setting("AGENT_SDK_MODEL"), defaultClaudeModel),
		"--output-format", "json", "--system-prompt-file", instructions)
	// With CLAUDECODE set, claude would refuse to start inside another session.
	cmd.Env = append(environ.Env(os.Environ()).Without("CLAUDECODE"), ChildMarker+"=1")
	cmd.Dir = os.TempDir()
	cmd.Stdin = strings.NewReader(q.excerpt())
	var stdout, stderr limitedBuffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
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
	// Claude may report a refusal or a cut-off answer as an error. The caller has to tell those from a back end that
	// is down, since the next text may well get an answer.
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
	err = errors.Join(err, file.Close())
	if err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// limitedBuffer keeps the first maxAnswer bytes that are written to it, and discards the rest.
type limitedBuffer []byte

func (b *limitedBuffer) Write(p []byte) (int, error) {
	room := maxAnswer - len(*b)
	*b = append(*b, p[:min(len(p), room)]...)
	return len(p), nil
}
