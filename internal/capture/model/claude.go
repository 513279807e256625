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

	"github.com/tandem/tandem/internal/detach"
)

// ChildMarker is set for the claude that Tandem runs. Should its hooks fire
// after all, they see it and do nothing, so capture cannot trigger itself.
const ChildMarker = "TD_CAPTURE_CHILD"

const claudeTimeout = 90 * time.Second

func askClaude(ctx context.Context, env Env, q question) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, claudeTimeout)
	defer cancel()
	// Safe mode drops hooks, plugins and MCP servers but keeps the login, which
	// --bare would not. The text goes on stdin, where no flag can swallow it.
	cmd := exec.CommandContext(ctx, "claude", "-p",
		"--model", cmp.Or(q.model, env.Setting("AGENT_SDK_MODEL"), defaultModel),
		"--output-format", "json", "--system-prompt", q.instructions(),
		"--safe-mode", "--settings", `{"disableAllHooks":true}`,
		"--tools", "", "--strict-mcp-config", "--no-session-persistence")
	// With CLAUDECODE set, claude would refuse to start inside another session.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "CLAUDECODE=") })
	cmd.Env = append(cmd.Env, ChildMarker+"=1")
	var stdout, stderr head
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = os.TempDir(), strings.NewReader(q.excerpt()), &stdout, &stderr
	cmd.WaitDelay = time.Second
	detach.Group(cmd)

	err := cmd.Run()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	// Wrappers print banners around the result, and errors arrive in it.
	for value := range jsonValues(string(stdout)) {
		for _, message := range value.Array() {
			if message.Get("type").Str != "result" && !message.Get("result").Exists() {
				continue
			}
			if message.Get("is_error").Bool() {
				return "", errors.New(cmp.Or(message.Get("result").Str, message.Get("subtype").Str, "claude reported an error"))
			}
			return message.Get("result").Str, nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("%w %s %s", err, stderr, stdout)
	}
	return string(stdout), nil
}

// head keeps the start of a stream and drains the rest.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	*h = append(*h, p[:min(len(p), maxAnswer-len(*h))]...)
	return len(p), nil
}
