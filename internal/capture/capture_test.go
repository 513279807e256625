package capture_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func reply(format string, args ...any) []capture.Message {
	return []capture.Message{{Kind: capture.Reply, Text: fmt.Sprintf(format, args...)}}
}

func TestATranscriptReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := `{"type":"summary","summary":"Slow cart totals fixed"}
{"type":"user","sessionId":"c1","cwd":"/src/shop","isMeta":true,"message":{"content":"We decided to use a caveat."}}
{"type":"user","message":{"content":"Make the cart fast."}}
{"type":"assistant","message":{"content":[{"type":"thinking","thinking":"hm"},{"type":"tool_use","id":"1","name":"Bash","input":{"command":"go test"}}]}}
{"type":"progress","data":"` + strings.Repeat("x", 1<<20) + `"}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":[{"type":"text","text":"ok cart 1s"}]}]}}
{"type":"system","subtype":"compact_boundary"}
{"type":"user","isCompactSummary":true,"message":{"content":"Summary."}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Готово."}]}}
{"type":"assistant","message":{"cont`
	for _, saved := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n\r\n")} {
		path := filepath.Join(t.TempDir(), "x.jsonl")
		must(t, os.WriteFile(path, []byte(saved), 0o644))
		transcript, err := capture.ReadTranscript(path)
		must(t, err)
		title, goal := transcript.Task()
		got := fmt.Sprintf("%s|%s|%s|%d|", transcript.Conversation, title, goal, len(transcript.Tail()))
		const want = "c1|Slow cart totals fixed|Make the cart fast.|1|PROMPT: Make the cart fast.\n\nTOOL_RESULT: `go test`: ok cart\n\nREPLY: Готово.\n\n"
		got += capture.Windows(transcript.Messages)[0].Text
		if got != want {
			t.Errorf("got %q", got)
		}
	}
}

func TestATranscriptOfANeighbouringProjectIsNotOurs(t *testing.T) {
	for _, test := range []struct {
		filedUnder, dir string
		want            bool
	}{
		{"-src-my-shop", "/src/my-shop", true},
		{"-src-my-shop-api", "/src/my-shop/api", true},
		{"-src-my-shop-api", "/src/my-shop-api", false},
		{"-src-my-shop", "/src/my/shop", false},
		{"-src-my-shop", "/before/the/move", true},
	} {
		if got := (&capture.Transcript{Dir: test.dir}).BelongsTo(test.filedUnder+"/c.jsonl", []string{"/src/my-shop"}); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}

func TestOnlyAPersonsOwnWordsBecomeATitle(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the login form. It hangs.":                            "Fix the login form",
		"yes please":                                               "",
		"/review the last commit please":                           "",
		"<system-reminder>You hold one issue.</system-reminder>":   "",
		"TypeError: x is not a function\nПочини это в корзине":     "Почини это в корзине",
		"Log in with password=horse and look":                      "Log in with password=[masked] and look",
		strings.Repeat("ы ", 100):                                  strings.Repeat("ы ", 25) + "ы…",
		"This session is being continued from a previous one. Go.": "",
	} {
		if got, _ := (capture.Message{Kind: capture.Prompt, Text: prompt}).Task(); got != want {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}

func TestTheQueueKeepsTheNewestOnce(t *testing.T) {
	queue := capture.Queue{Dir: t.TempDir()}
	var chunks []capture.Chunk
	for i := range capture.Capacity + 5 {
		chunks = append(chunks, capture.ChunksOf(reply("We decided to use port %d.", i), capture.Chunk{})...)
	}
	must(t, queue.Push(t.Context(), chunks))
	must(t, queue.Push(t.Context(), chunks[len(chunks)-1:]))
	if kept, _ := queue.List(); queue.Len() != capture.Capacity || kept[0].Text != "We decided to use port 5." {
		t.Errorf("%d chunks, the first %q", queue.Len(), kept[0].Text)
	}
}

func TestRacingHooksLeaveNothingQueuedAndOneWorkerAtATime(t *testing.T) {
	var busy, recorded atomic.Int32
	worker := capture.Worker{Queue: capture.Queue{Dir: t.TempDir()}, Now: time.Now, Record: func(context.Context, capture.Chunk) (int, error) {
		if busy.Add(1) > 1 {
			t.Error("two workers at once")
		}
		time.Sleep(time.Millisecond)
		busy.Add(-1)
		recorded.Add(1)
		return 1, nil
	}}
	var hooks sync.WaitGroup
	for i := range 16 {
		hooks.Go(func() {
			chunks := capture.ChunksOf(reply("We decided to use port %d.", i), capture.Chunk{})
			if err := errors.Join(worker.Queue.Push(t.Context(), chunks), worker.Drain(t.Context(), model.Heuristic)); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	if recorded.Load() != 16 || worker.Queue.Len() != 0 {
		t.Errorf("%d recorded, %d left", recorded.Load(), worker.Queue.Len())
	}
}

func TestAFailingChunkBacksOffAndThenWaitsToBeRetried(t *testing.T) {
	now := time.Now()
	// Without a key the API back end fails before it connects to anything.
	worker := capture.Worker{Queue: capture.Queue{Dir: t.TempDir()}, Env: func(string) string { return "" }, Now: func() time.Time { return now }}
	must(t, worker.Queue.Push(t.Context(), capture.ChunksOf(reply("The importer reads the whole file first."), capture.Chunk{Backend: model.API})))
	expect := func(attempts int) {
		t.Helper()
		if chunks, _ := worker.Queue.List(); chunks[0].Attempts != attempts {
			t.Errorf("%d attempts, want %d", chunks[0].Attempts, attempts)
		}
	}
	must(t, worker.Drain(t.Context(), model.Heuristic))
	expect(0)
	for _, attempts := range []int{1, 2, 3, 3} {
		must(t, worker.Drain(t.Context(), model.API))
		must(t, worker.Drain(t.Context(), model.API))
		expect(attempts)
		now = now.Add(time.Hour)
	}
	if tally, err := worker.Retry(t.Context(), ""); err != nil || tally.Failed != 1 || !strings.Contains(tally.Error, "ANTHROPIC_API_KEY") {
		t.Errorf("got %+v, %v", tally, err)
	}
	expect(4)
}
