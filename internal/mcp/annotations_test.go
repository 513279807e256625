package mcp_test

import (
	"os"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// Each tool that calls itself read-only or idempotent is held to it.
func TestAnnotationsAreCompleteAndTrue(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	there := repo.Worktree("dates")
	ada := there.Agent(tdtest.Claude, "ada")
	ada.TD("start", id)
	there.Commit("dates.txt", "iso\n")
	ada.TD("review", id)
	c := connect(t, repo.Agent(tdtest.Codex, "bo"))
	c.call("task_create", args{"title": "Review"})
	c.call("todo_add", args{"content": "Read"})

	calls := map[string]args{
		"task_pack": {"task_id": id}, "task_search": {"query": "dates"}, "task_query": {"query": "status = open"},
		"task_diff": {"task_id": id}, "task_approve": {"task_id": id}, "task_ask": {"text": "Which zone?"},
		"file_lock": {"patterns": []string{"a.txt"}}, "todo_complete": {"id": 1},
	}
	state := func() string {
		log, err := os.ReadFile(repo.Path(".todos/log.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		return string(log) + c.call("todo_get", nil).Raw
	}
	for tool, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		hints := tool.Annotations
		if hints == nil || hints.OpenWorldHint == nil || hints.DestructiveHint == nil {
			t.Fatalf("%s leaves a hint to its default", tool.Name)
		}
		if *hints.OpenWorldHint || *hints.DestructiveHint != (tool.Name == "todo_clear") {
			t.Errorf("%s: open world %t, destructive %t", tool.Name, *hints.OpenWorldHint, *hints.DestructiveHint)
		}
		if !hints.IdempotentHint {
			continue
		}
		if tool.Name == "todo_complete" {
			// The tools come in the order of their names, so todo_clear has emptied the list.
			c.call("todo_add", args{"content": "Read"})
		}
		if !hints.ReadOnlyHint {
			c.call(tool.Name, calls[tool.Name])
		}
		before := state()
		c.call(tool.Name, calls[tool.Name])
		if state() != before {
			t.Errorf("%s changed something", tool.Name)
		}
	}
}
