//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

const (
	unsureReply = "The importer reads the whole file before it writes a row."
	modelAnswer = `{"entries":[{"type":"finding","text":"The importer buffers its input.","confidence":0.8}]}`
)

// overheard is Claude Code with auto-capture on. The claude on its PATH is a stand-in.
type overheard struct {
	tdtest.Shell
	t *testing.T
}

func newOverheard(t *testing.T, backend string) overheard {
	t.Helper()
	t.Parallel()
	repo := tdtest.NewRepo(t)
	path := strings.TrimSpace(repo.Must("printenv", "PATH").Stdout)
	o := overheard{repo.Agent(tdtest.Claude, "c1").With("PATH=" + repo.Path("../bin") + ":" + path), t}
	o.claudeDoes("exit 1")
	o.TD("setup", "claude-code", "--auto-capture", "--backend", backend)
	return o
}

func (o overheard) claudeDoes(script string) {
	o.Write("../bin/draft", fmt.Sprintf("#!/bin/sh\ncat >>%q\n%s\n", o.Path("../sent"), script))
	o.Must("sh", "-ec", "chmod +x ../bin/draft; mv ../bin/draft ../bin/claude")
}

func (o overheard) sent() string { return o.Run("cat", "../sent").Stdout }

func claudeAnswers() string {
	return fmt.Sprintf(`printf '%%s' '{"type":"result","result":%q}'`, modelAnswer)
}

// fire sends an event; fields are names and values in turn.
func (o overheard) fire(event string, fields ...any) {
	o.t.Helper()
	payload := map[string]any{"hook_event_name": event, "session_id": "c1", "cwd": o.Dir}
	for i := 0; i < len(fields); i += 2 {
		payload[fields[i].(string)] = fields[i+1]
	}
	encoded, _ := json.Marshal(payload)
	if result := o.Stdin(string(encoded)).TD("hook", "claude-code"); result.Stdout+result.Stderr != "" {
		o.t.Errorf("%s: %v", event, result)
	}
}

// settle waits until the workers that the hooks started have tried everything.
func (o overheard) settle() {
	o.t.Helper()
	for began := time.Now(); o.TD("pending", "list", "--json").Get("#(attempts==0)").Exists(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			o.t.Fatal("the queue is not being drained")
		}
	}
}

func (o overheard) wantSuggested(types ...string) {
	o.t.Helper()
	o.settle()
	counts := map[string]int{}
	suggestions := o.TD("suggestions", "--json")
	for _, kind := range suggestions.Get("#.type").Array() {
		counts[kind.Str]++
	}
	for _, kind := range types {
		counts[kind]--
	}
	for _, surplus := range counts {
		if surplus != 0 {
			o.t.Fatalf("want %v, got %s", types, suggestions.Stdout)
		}
	}
}

func (o overheard) want(path, value string, args ...string) {
	o.t.Helper()
	if result := o.Try(append(args, "--json")...); result.Get(path).String() != value {
		o.t.Errorf("td %v: want %s to be %q: %v", args, path, value, result)
	}
}

// transcript writes a conversation where Claude Code would, the user speaking first.
func (o overheard) transcript(conversation string, turns ...string) string {
	var lines strings.Builder
	for i, turn := range turns {
		fmt.Fprintf(&lines, `{"type":%q,"sessionId":%q,"cwd":%q,"timestamp":"2024-03-01T10:00:0%dZ","message":{"content":%q}}`+"\n",
			[]string{"user", "assistant"}[i%2], conversation, o.Dir, i, turn)
	}
	path := filepath.Join(strings.TrimSpace(o.Must("printenv", "HOME").Stdout), ".claude", "projects",
		regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(o.Dir, "-"), conversation+".jsonl")
	o.Write(path, lines.String())
	return path
}

func TestCaptureSuggestsEntriesOnAnIssueOfItsOwn(t *testing.T) {
	o := newOverheard(t, "heuristic")
	o.fire("UserPromptSubmit", "prompt", "yes")
	o.want("#", "0", "list")
	for range 2 { // hooks may fire twice
		o.fire("UserPromptSubmit", "prompt", "Fix the duplicate alerts. The provider only allows 5 requests a second.")
		o.fire("PostToolUse", "tool_name", "Bash", "tool_input", map[string]string{"command": "go test ./..."}, "tool_response", map[string]string{"stdout": "ok  \talert\t0.4s"})
		o.fire("Stop", "last_assistant_message", "We decided to use an outbox with password=hunter2. The task is complete.")
		o.fire("Stop", "last_assistant_message", unsureReply)
		o.fire("UserPromptSubmit", "prompt", "/rewind to before the outbox")
	}
	o.wantSuggested("constraint", "evidence", "decision", "correction")
	o.want("#.[title,status]", `[["Fix the duplicate alerts","open"]]`, "list")
	o.want("error.code", "nothing_ready", "next", "--claim")
	if leaks := o.Run("grep", "-rl", "hunter2", ".todos").Stdout + o.sent(); leaks != "" {
		t.Errorf("stored or sent: %s", leaks)
	}

	suggestions := o.TD("suggestions", "--json")
	o.TD("confirm", suggestions.Get(`#(type=="decision").id`).Str)
	o.TD("dismiss", suggestions.Get(`#(type=="constraint").id`).Str)
	o.wantSuggested("evidence", "correction")
	o.want("entries.suggestions", `{"pending":2,"kept":1,"dismissed":1}`, "stats")
	o.want("entries.by_type.decision", "1", "stats")
	if pack := o.TD("pack", suggestions.Get("0.issue_id").Str, "--mode", "full").Stdout; !strings.Contains(pack, "outbox") || strings.Count(pack, "5 requests") != 1 {
		t.Errorf("want the decision, and the dismissed constraint only in the goal:\n%s", pack)
	}
	o.want("error.code", "invalid_input", "dismiss", o.TD("log", "on purpose", "--json").Get("log.id").Str)
}

func TestCaptureIsOffUnlessThisUserAskedForIt(t *testing.T) {
	o := newOverheard(t, "hybrid")
	for _, variable := range []string{"HOME=" + t.TempDir(), "TJ_AUTO_OPEN_TASKS=0", "TD_CAPTURE_CHILD=1"} {
		overheard{o.With(variable), t}.fire("UserPromptSubmit", "prompt", "We decided to use an outbox.")
	}
	o.want("#", "0", "list")
	o.want("#", "0", "pending", "list")
}

func TestCompactionQueuesWhatTheHooksHaveNotSeen(t *testing.T) {
	o := newOverheard(t, "agent-sdk")
	o.claudeDoes(claudeAnswers())
	o.TD("start", o.Create("Speed up the importer"))
	o.fire("Stop", "last_assistant_message", unsureReply)
	o.wantSuggested("finding")

	path := o.transcript("c1", "go on", unsureReply, "and?", "I ruled out mmap.")
	for range 2 {
		o.fire("PreCompact", "transcript_path", path, "trigger", "auto")
	}
	o.wantSuggested("finding", "rejection")
	o.want("entries.by_type.boundary", "1", "stats")
	if calls := strings.Count(o.sent(), unsureReply); calls != 1 {
		t.Errorf("the model was asked %d times", calls)
	}
}

func TestWhatNoBackEndAnswersStaysPending(t *testing.T) {
	o := newOverheard(t, "hybrid")
	var limited atomic.Bool
	limited.Store(true)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if limited.Load() {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		fmt.Fprintf(w, `{"content":[{"type":"text","text":%q}]}`, modelAnswer)
	}))
	defer server.Close()
	o.Shell = o.With("ANTHROPIC_BASE_URL="+server.URL, "ANTHROPIC_API_KEY=stand-in")
	o.TD("start", o.Create("Speed up the importer"))

	o.fire("Stop", "last_assistant_message", unsureReply)
	o.wantSuggested()
	if listed := o.TD("pending", "list").Stdout; !strings.Contains(listed, "agent-sdk: exit status 1; api: HTTP 429") {
		t.Errorf("no reason in %s", listed)
	}
	if line := o.TD("statusline").Stdout; !strings.Contains(line, "pending: 1") {
		t.Errorf("status line: %s", line)
	}
	o.want("failed", "1", "pending", "retry")
	o.want("dropped", "0", "pending-gc")
	limited.Store(false)
	o.want("recorded", "1", "pending", "retry")
	o.wantSuggested("finding")

	limited.Store(true)
	o.fire("Stop", "last_assistant_message", "And then it sorts all the rows in memory.")
	o.settle()
	o.want("dropped", "1", "pending-gc", "--days", "0")
}

func TestAHookDoesNotWaitForAHangingModel(t *testing.T) {
	o := newOverheard(t, "agent-sdk")
	release := o.Path("../release")
	o.claudeDoes(fmt.Sprintf("for i in $(seq 600); do [ -e %q ] && break; sleep 0.1; done\n%s", release, claudeAnswers()))
	o.TD("start", o.Create("Speed up the importer"))
	o.fire("Stop", "last_assistant_message", unsureReply)
	o.fire("Stop", "last_assistant_message", "I ruled out mmap.")
	o.want(`#(text%"The importer*").attempts`, "0", "pending", "list")
	o.Write(release, "")
	o.wantSuggested("finding", "rejection")
}

func TestBackfillAndDreamAddNothingTheSecondTime(t *testing.T) {
	o := newOverheard(t, "heuristic")
	o.transcript("past", "Speed up the importer, with token=abc123def456", "I ruled out mmap. "+unsureReply)
	o.transcript("idle", "hello there, anyone home", "Hello.")
	overheard{o.In("../repo-two"), t}.Write("README", "")
	overheard{o.In("../repo-two"), t}.transcript("foreign", "We decided to use Fortran.")

	o.want("[transcripts,entries]", "[2,1]", "backfill", "--dry-run")
	o.want("model_calls", "2", "dream", "--dry-run")
	o.wantSuggested()
	o.want("[issues,entries]", "[1,1]", "backfill")
	o.want("[issues,entries]", "[0,0]", "backfill")
	o.want("0.[status,created_at]", `["closed","2024-03-01T10:00:00Z"]`, "list", "--all")
	if o.sent() != "" {
		t.Errorf("sent %s", o.sent())
	}

	o.want("error.code", "failed", "dream", "--backend", "agent-sdk")
	o.claudeDoes(claudeAnswers())
	o.want("[issues,entries]", "[1,2]", "dream", "--backend", "agent-sdk")
	if err := os.RemoveAll(o.Path(".todos/run")); err != nil {
		t.Fatal(err)
	}
	o.want("[model_calls,entries]", "[0,0]", "dream", "--backend", "agent-sdk")
	if sent := o.sent(); strings.Contains(sent, "abc123") || strings.Contains(sent, "Fortran") {
		t.Errorf("sent %s", sent)
	}
}
