package mcp_test

import (
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestAReviewerIsWarnedAndMakesPoints(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Commit("dates_test.go", "strict\n")
	repo.Person().TD("config", "set", "land.check", "true")
	id := repo.Create("Parse dates")
	there := repo.Worktree("dates")
	ada := there.Agent(tdtest.Claude, "ada")
	ada.TD("start", id)
	there.Commit("dates.go", "iso\n")
	there.Commit("dates_test.go", "lax\n")
	ada.TD("review", id, "--check")

	bo := connect(t, repo.Agent(tdtest.Codex, "bo"))
	const warning = "changes existing tests: dates_test.go"
	bo.call("task_reviewable", nil, "tasks.0.task_id", id, "tasks.0.check", "passed", "tasks.0.warnings.0", warning)
	bo.call("task_diff", args{"task_id": id, "paths": []string{"dates.go"}}, "files", "1", "warnings.0", warning)
	bo.refused("not_found", "task_comment", args{"task_id": id, "text": "where?", "at": "nowhere.go:1"})
	bo.call("task_comment", args{"task_id": id, "text": "put it back", "at": "dates_test.go:1"})
	bo.call("task_reject", args{"task_id": id, "reason": "see the point"})

	there.Commit("dates_test.go", "strict\n")
	ada.TD("review", id)
	bo.call("task_diff", args{"task_id": id}, "round", "2", "check", "none", "rejections.0.points.0.text", "put it back")
}
