package mcp_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestAnAnswerAndACommentComeOnceWithTheNextCall(t *testing.T) {
	repo := tdtest.NewRepo(t)
	id := repo.TD("create", "Parse dates", "--json").Get("id").String()
	ada := connect(t, repo.Agent(tdtest.Claude, "ada"))
	ada.call("task_claim", nil, "task_id", id)
	ada.call("task_ask", args{"text": "Which zone?"}, "task_id", id)
	repo.Agent(tdtest.Codex, "bo").TD("answer", id, "UTC")
	repo.TD("comment", id, "Add a test")

	told := ada.call("task_pack", nil, "notices.#", "2").Get("notices").Array()
	answer, comment := told[0].String(), told[1].String()
	if !strings.HasPrefix(answer, "codex") || !strings.HasSuffix(answer, ": UTC") || !strings.HasSuffix(comment, "a test") {
		t.Errorf("the notices are %q", told)
	}
	if again := ada.call("task_pack", nil); again.Get("notices").Exists() {
		t.Errorf("told again: %s", again)
	}
}
