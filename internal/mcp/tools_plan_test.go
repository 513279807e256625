package mcp_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestAnAgentWritesABacklog(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	c := connect(t, repo.Agent(tdtest.Claude, "ada"))
	create := func(in args) string { return c.call("task_create", in).Get("task_id").String() }
	epic := create(args{"title": "Dates", "type": "epic", "description": "ISO only", "initial_context": "See the RFC"})
	lexer := create(args{"title": "Lexer", "parent": epic})
	zones := create(args{"title": "Zones", "parent": epic, "dependencies": []string{lexer}})
	parser := create(args{
		"title": "Parser", "type": "Feature", "priority": "high", "parent": epic, "description": "By hand",
		"acceptance": "Leap years work", "depends_on": []string{lexer}, "touches": []string{"parse/*.go"},
	})
	stored := func() string {
		return repo.TD("show", parser, "--json").Get("[type,priority,description,acceptance,depends_on,touches]").Raw
	}
	compact := func(s string) string { return strings.Join(strings.Fields(s), "") }
	want := `["feature","P1","By hand","Leap years work",["` + lexer + `"],["parse/*.go"]]`
	if got := stored(); compact(got) != compact(want) {
		t.Errorf("stored %s, want %s", got, want)
	}
	if pack := c.call("task_pack", args{}).Get("text").String(); !strings.Contains(pack, "ISO only See the RFC") {
		t.Errorf("the pack lacks the epic's description:\n%s", pack)
	}

	c.call("task_update", args{"acceptance": "Leap seconds too", "dependencies": []string{zones}, "goal": nil},
		"task_id", parser, "title", "Parser", "depends_on.0", zones)
	c.refused("cycle", "task_update", args{"task_id": lexer, "depends_on": []string{parser}})
	c.refused("not_found", "task_update", args{"title": "Renamed", "depends_on": []string{"td-nothing"}})
	c.refused("invalid_input", "task_update", args{"type": "saga"})
	c.refused("usage", "task_update", args{"status": "closed"})
	want = `["feature","P1","By hand","Leap seconds too",["` + zones + `"],["parse/*.go"]]`
	if got := stored(); compact(got) != compact(want) {
		t.Errorf("stored %s, want %s", got, want)
	}
	c.call("task_update", args{"depends_on": []string{}, "parent": ""}, "title", "Parser", "depends_on", "", "parent", "")
}
