//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestDreamGoesOnPastWhatTheModelWillNotAnswer(t *testing.T) {
	t.Parallel()
	const whole = `{"type":"finding","text":"Finding number %d.","confidence":0.8},`
	// Each transcript has one word, which decides how the model's message ends.
	replies := map[string]string{
		"REFUSE": `{"content":[],"stop_reason":"refusal"}`,
		"THINK":  `{"content":[{"type":"thinking","thinking":"Well"}],"stop_reason":"max_tokens"}`,
		"CHAT":   `{"content":[{"type":"text","text":"How nice."}],"stop_reason":"end_turn"}`,
		"CUT": fmt.Sprintf(`{"content":[{"type":"text","text":%q}],"stop_reason":"max_tokens"}`,
			fmt.Sprintf(`{"entries":[`+whole+whole+whole+`{"type":"fin`, 1, 2, 3)),
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		for word, reply := range replies {
			if strings.Contains(string(body), word) {
				fmt.Fprint(w, reply)
			}
		}
	}))
	defer api.Close()

	repo := tdtest.NewRepo(t).With("ANTHROPIC_BASE_URL="+api.URL, "ANTHROPIC_API_KEY=not-a-real-key")
	dream := []string{"dream", "--backend", "api", "--json"}
	for _, word := range []string{"REFUSE", "THINK", "CHAT", "CUT"} {
		const line = `{"type":"user","sessionId":%q,"uuid":"1","message":{"role":"user","content":"Please look at %[1]s today"}}`
		repo.Write(word+".jsonl", fmt.Sprintf(line, word)+"\n")
		dream = append(dream, word+".jsonl")
	}

	first := repo.TD(dream...)
	if got := first.Get("[model_calls,unanswered,entries]").Raw; got != "[4,3,3]" {
		t.Errorf("got %s from %v", got, first)
	}
	for _, reason := range []string{"declined", "before it had written a whole entry", "not the JSON", "whole entries are kept"} {
		if !strings.Contains(first.Stderr, reason) {
			t.Errorf("%q is not in:\n%s", reason, first.Stderr)
		}
	}
	if again := repo.TD(append(dream, "--dry-run")...); again.Get("model_calls").Int() != 3 {
		t.Errorf("the unanswered stretches would not be asked about again: %v", again)
	}
	if garbled := repo.Try("dream", "--backend", "api", "--json", "CHAT.jsonl"); garbled.ErrorCode() != "failed" {
		t.Errorf("with no answer in JSON at all: %v", garbled)
	}
}
