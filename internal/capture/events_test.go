package capture_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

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

func TestAPromptIsHeardWithoutTheBriefingThatGeminiPutsBeforeIt(t *testing.T) {
	const sent = "<hook_context>This repository's work is coordinated with Tandem.\nREADY</hook_context>\n\nFix the date parser"
	title, _ := capture.Message{Kind: capture.Prompt, Text: sent}.Task()
	if title != "Fix the date parser" {
		t.Errorf("the title is %q", title)
	}
}
