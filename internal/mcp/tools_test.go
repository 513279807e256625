package mcp_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestTaskJournalTools(t *testing.T) {
	t.Parallel()
	ada := tdtest.NewRepo(t).Agent(tdtest.Claude, "ada")
	c := connect(t, ada)
	id := c.call("task_create", args{"title": "Stop duplicate alerts", "goal": "One alert a crossing"}, "title", "Stop duplicate alerts").Get("task_id").String()
	ada.TD("log", "--constraint", "Five requests a second") // to the focus

	wrong := c.call("event_add", args{"task_id": id, "event_type": "finding", "text": "The provider redelivers"},
		"task_id", id, "event_type", "finding").Get("event_id").String()
	c.call("event_add", args{"task_id": id, "event_type": "correction", "text": "We resend", "corrects": wrong})
	c.call("event_add", args{"event_type": "decision", "text": "Keep a table", "alternatives": []args{{"option": "Redis", "chosen": false, "rationale": "one more server"}}})
	c.refused("invalid_input", "event_add", args{"event_type": "finding", "text": "x", "alternatives": []args{{"option": "y"}}})

	pack := c.call("task_pack", args{"task_id": id}, "mode", "compact", "metadata.source_event_count", "6").Get("text").String()
	if pack != ada.TD("pack", id).Stdout || strings.Contains(pack, "redelivers") || !strings.Contains(pack, "Five requests") {
		t.Errorf("the pack is:\n%s", pack)
	}
	c.call("task_search", args{"query": "redis", "status": "open", "event_type": "rejection"},
		"results.0", id, "matches.0.title", "Stop duplicate alerts", "matches.0.snippet", "Redis: one more server")
	c.call("task_search", args{"query": "redelivers"}, "results", "[]")
	c.call("task_close", args{"task_id": id, "reason": "Answered"}, "closed", "true") // nobody implemented it
	c.call("task_search", args{"query": "redis", "status": "open"}, "results", "[]")
}

func TestAnImplementerIsRefusedAsOnTheCommandLine(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	ada := repo.Agent(tdtest.Claude, "ada")
	c := connect(t, ada)
	ada.TD("start", id)
	c.refused("cannot_self_approve", "event_add", args{"event_type": "close", "text": "Done"})
	for range 2 {
		c.call("task_close", args{"task_id": id, "reason": "Done", "outcome": "ISO only"}, "closed", "false", "status", "in_review")
	}

	overMCP, overCLI := c.try("task_approve", args{"task_id": id}).Get("error"), ada.Try("approve", id, "--json").Get("error")
	if overMCP.Raw != overCLI.Raw || overMCP.Get("code").String() != "cannot_self_approve" {
		t.Errorf("MCP said %s and the command line %s", overMCP, overCLI)
	}
	c.call("briefing", args{"new_session": true})
	c.refused("cannot_self_approve", "task_approve", args{"task_id": id})
	c.refused("cannot_self_approve", "task_approve", args{"task_id": id, "cwd": repo.Worktree("other").Dir})

	connect(t, repo.Agent(tdtest.Codex, "bo")).call("task_approve", args{"task_id": id}, "status", "closed", "independence", "independent")
	if got := repo.TD("show", id, "--json").Get("outcome").String(); got != "ISO only" {
		t.Errorf("the outcome is %q", got)
	}
}

func TestAgentsWithNoShellDoTheWholeJob(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	there := repo.Worktree("dates")
	ada, bo := connect(t, there.Agent(tdtest.Claude, "ada")), connect(t, repo.Agent(tdtest.Codex, "bo"))
	id := repo.Create("Parse dates", "--acceptance", "ISO 8601 works")

	ada.call("task_claim", nil, "task_id", id, "acceptance", "ISO 8601 works")
	ada.call("file_lock", args{"patterns": []string{"dates.txt", "docs/*.md"}}, "locked.#", "2")
	bo.refused("locked", "file_lock", args{"patterns": []string{"docs/dates.md"}})
	ada.call("file_unlock", args{"patterns": []string{"docs/*.md"}}, "unlocked.0", "docs/*.md")
	bo.call("file_lock", args{"patterns": []string{"docs/dates.md"}})

	long := strings.Repeat("дата\n", 5000) + strings.Repeat("я", 40_000) + "\n"
	there.Commit("dates.txt", long)
	ada.call("todo_add", args{"content": "Time zones"})
	ada.call("task_handoff", args{"done": []string{"Lexer"}, "from_todo": true}, "task_id", id)
	first := ada.call("task_submit", nil, "status", "in_review").Get("commit").String()

	bo.call("task_query", args{"query": "status = in_review"}, "total", "1", "tasks.0.task_id", id)
	var patch strings.Builder
	for offset := int64(0); patch.Len() == 0 || offset > 0; {
		part := bo.call("task_diff", args{"task_id": id, "offset": offset}, "commit", first)
		patch.WriteString(part.Get("patch").String())
		offset = part.Get("next_offset").Int()
	}
	if whole := repo.TD("diff", id, "--json").Get("patch").String(); patch.String() != whole || len(whole) < len(long) {
		t.Errorf("the parts have %d bytes, and the patch %d", patch.Len(), len(whole))
	}
	bo.call("task_reject", args{"task_id": id, "reason": "Too long"}, "status", "in_progress")

	told := ada.call("briefing", nil)
	if !strings.Contains(told.Get("notices.0").String(), "Too long") || !strings.Contains(told.Get("text").String(), "Time zones") {
		t.Errorf("the briefing is %s", told)
	}
	there.Commit("dates.txt", "short\n")
	second := ada.call("task_submit", nil).Get("commit").String()
	bo.refused("stale_submission", "task_approve", args{"task_id": id, "commit": first})
	bo.call("task_approve", args{"task_id": id, "commit": second}, "status", "closed")
}

func TestTwoClientsAndTheCommandLineRaceForOneIssue(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	ada, bo := connect(t, repo.Agent(tdtest.Claude, "ada")), connect(t, repo.Worktree("bo").Agent(tdtest.Codex, "bo"))
	cy := repo.Agent(tdtest.Cursor, "cy")
	for range 5 {
		id := repo.Create("Contested")
		var codes [3]string
		var racers sync.WaitGroup
		racers.Go(func() { codes[0] = cy.Try("start", id, "--json").ErrorCode() })
		racers.Go(func() { codes[1] = ada.try("task_claim", args{"task_id": id}).Get("error.code").String() })
		racers.Go(func() { codes[2] = bo.try("task_claim", args{"task_id": id}).Get("error.code").String() })
		racers.Wait()
		if strings.Join(codes[:], "") != "conflictconflict" {
			t.Errorf("the codes are %q, want one success and two conflicts", codes)
		}
	}
}

func TestTheServerIsItsAgentsSession(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	ada := repo.Agent(tdtest.Claude, "first")
	c := connect(t, ada)
	c.call("briefing", nil, "session", ada.TD("whoami", "--json").Get("session").String())

	ada.Clear("second")
	ada.TD("usage", "--new-session")
	c.call("briefing", nil, "session", ada.TD("whoami", "--json").Get("session").String())

	there := repo.Worktree("there").Dir
	c.call("briefing", args{"cwd": there}, "session", ada.In(there).TD("whoami", "--json").Get("session").String())
}

func TestChecklistIsSharedWithTheCommandLine(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	ada := repo.Agent(tdtest.Claude, "ada")
	c := connect(t, ada)
	c.call("todo_add", args{"content": "Reproduce"}, "id", "1")
	ada.TD("todo", "add", "Fix")
	c.call("todo_add", args{"content": "Search", "agent": "scout"}, "id", "1")
	c.call("todo_complete", args{"id": 1}, "next.content", "Fix")
	if overMCP, overCLI := c.call("todo_get", nil, "items.#", "2").Raw, ada.TD("todo", "list", "--json").Stdout; overMCP+"\n" != overCLI {
		t.Errorf("MCP lists %s and the command line %s", overMCP, overCLI)
	}
	connect(t, repo.Agent(tdtest.Claude, "bo")).call("todo_get", nil, "items", "[]")
}

func TestChecklistNeedsNoStore(t *testing.T) {
	t.Parallel()
	c := connect(t, tdtest.New(t))
	c.refused("not_initialized", "task_create", args{"title": "x"})
	c.call("todo_add", args{"content": "One"}, "id", "1")
	c.call("todo_get_next", nil, "next.status", "pending")
	c.call("todo_complete", args{"id": 1}, "next", "null")
	c.refused("not_found", "todo_complete", args{"id": 2})
	c.call("todo_clear", nil)
	c.call("todo_add", args{"content": "Again"}, "id", "1")
}
