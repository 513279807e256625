package capture_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/capture"
)

func TestLastReply(t *testing.T) {
	const (
		prompt = `{"type":"user.message","data":{"content":"asked"}}` + "\n"
		older  = `{"type":"assistant.message","data":{"content":"older"}}` + "\n"
		reply  = `{"type":"assistant.message","data":{"content":"said"}}` + "\r\n"
		end    = `{"type":"assistant.turn_end","data":{}}` + "\n"
	)
	for _, c := range []struct{ name, log, want string }{
		{"the last of several", prompt + older + reply + end, "said"},
		{"before a half-written line", reply + `{"type":"assi`, "said"},
		{"at the end of a long log", strings.Repeat(older, 50_000) + reply, "said"},
		{"none since the prompt", older + prompt + end, ""},
	} {
		path := filepath.Join(t.TempDir(), "events.jsonl")
		if err := os.WriteFile(path, []byte(c.log), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := capture.LastReply(path); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAwaitReplyWaitsForALogThatLags(t *testing.T) {
	path := filepath.Join(t.TempDir(), "events.jsonl")
	if got := capture.AwaitReply(path, 0); got != "" {
		t.Errorf("got %q before there was a log", got)
	}
	time.AfterFunc(50*time.Millisecond, func() {
		_ = os.WriteFile(path, []byte(`{"type":"assistant.message","data":{"content":"said"}}`), 0o644)
	})
	if got := capture.AwaitReply(path, time.Minute); got != "said" {
		t.Errorf("got %q, want the reply that was written late", got)
	}
}

func TestAPromptIsHeardWithoutTheBriefingThatGeminiPutsBeforeIt(t *testing.T) {
	const sent = "<hook_context>This repository's work is coordinated with Tandem.\nREADY</hook_context>\n\nFix the date parser"
	title, _ := capture.Message{Kind: capture.Prompt, Text: sent}.Task()
	if title != "Fix the date parser" {
		t.Errorf("the title is %q", title)
	}
}
