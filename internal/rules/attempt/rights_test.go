package attempt

import (
	"testing"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func TestWhatARunsAgentMayChange(t *testing.T) {
	type edit = func(*todo.Issue)
	status := func(to todo.Status) edit { return func(i *todo.Issue) { i.Status = to } }
	approve := func(i *todo.Issue) { i.Status, i.OutcomeTag = todo.Closed, todo.Done }
	remove := func(i *todo.Issue) { i.DeletedAt = time.Unix(1, 0) }
	take := func(i *todo.Issue) { i.Claim.Session = "me" }
	const own, another, filed = "td-a", "td-b", "td-c"
	for name, c := range map[string]struct {
		role    Role
		id      todo.ID
		was     todo.Status
		change  edit
		allowed bool
	}{
		"a worker submits":          {Work, own, todo.InProgress, status(todo.InReview), true},
		"blocks":                    {Work, own, todo.InProgress, status(todo.Blocked), true},
		"gives up":                  {Work, own, todo.InProgress, status(todo.Open), true},
		"adds to the acceptance":    {Work, own, todo.InProgress, func(i *todo.Issue) { i.Acceptance += " and emoji" }, true},
		"replaces it":               {Work, own, todo.InProgress, func(i *todo.Issue) { i.Acceptance = "any" }, false},
		"erases the description":    {Work, own, todo.InProgress, func(i *todo.Issue) { i.Description = "" }, false},
		"retitles":                  {Work, own, todo.InProgress, func(i *todo.Issue) { i.Title = "Easier" }, false},
		"rewrites its parent":       {Work, another, todo.Open, func(i *todo.Issue) { i.Description = "" }, false},
		"closes":                    {Work, own, todo.InProgress, status(todo.Closed), false},
		"deletes":                   {Work, own, todo.InProgress, remove, false},
		"reopens":                   {Work, own, todo.Closed, status(todo.Open), false},
		"defers":                    {Work, own, todo.InProgress, func(i *todo.Issue) { i.DeferUntil = "2099-01-01" }, false},
		"makes it an epic":          {Work, own, todo.InProgress, func(i *todo.Issue) { i.Type = todo.Epic }, false},
		"labels another":            {Work, another, todo.Open, func(i *todo.Issue) { i.Labels = []string{"ui"} }, true},
		"unblocks another":          {Work, another, todo.Blocked, status(todo.Open), false},
		"deletes another":           {Work, another, todo.Open, remove, false},
		"deletes what it filed":     {Work, filed, todo.Open, remove, true},
		"takes what it filed":       {Work, filed, todo.Open, take, false},
		"a reviewer approves":       {Review, own, todo.InReview, approve, true},
		"rejects":                   {Review, own, todo.InReview, func(i *todo.Issue) { i.SendBack("worker") }, true},
		"abandons":                  {Review, own, todo.InReview, status(todo.Closed), false},
		"deletes what it reads":     {Review, own, todo.InReview, remove, false},
		"submits it as its own":     {Review, own, todo.InReview, take, false},
		"reopens what was approved": {Review, own, todo.Closed, status(todo.Open), false},
	} {
		before := todo.Issue{ID: c.id, Status: c.was, Title: "Parse", Description: "dates", Acceptance: "unicode"}
		if c.id == filed {
			before.Creator = "me"
		}
		after := before
		c.change(&after)
		err := Attempt{Issue: own, Role: c.role}.MayChange(&before, &after, "me")
		if (err == nil) != c.allowed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWhatAWorkerMayChangeUnderAnotherName(t *testing.T) {
	for name, c := range map[string]struct {
		id      todo.ID
		change  func(*todo.Issue)
		allowed bool
	}{
		"labels its issue": {"td-a", func(i *todo.Issue) { i.Labels = []string{"ui"} }, true},
		"blocks it":        {"td-a", func(i *todo.Issue) { i.Status = todo.Blocked }, true},
		"takes it":         {"td-a", func(i *todo.Issue) { i.Claim.Session = "helper" }, false},
		"frees it":         {"td-a", func(i *todo.Issue) { i.Claim.Session = "" }, false},
		"closes it":        {"td-a", func(i *todo.Issue) { i.Status = todo.Closed }, false},
		"closes another":   {"td-b", func(i *todo.Issue) { i.Status = todo.Closed }, true},
	} {
		before := todo.Issue{ID: c.id, Status: todo.InProgress, Claim: todo.Claim{Session: "worker"}}
		after := before
		c.change(&after)
		err := Attempt{Issue: "td-a", Role: Work}.MayChangeUnderAnotherName(&before, &after)
		if (err == nil) != c.allowed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestWhoLooksLikeAWorker(t *testing.T) {
	for name, c := range map[string]struct {
		outcome Outcome
		kind    session.Kind
		in      session.Worktree
		want    bool
	}{
		"a script in its workspace": {"", session.Script, "w", true},
		"a person there":            {"", session.Terminal, "w", false},
		"an agent elsewhere":        {"", session.Codex, "main", false},
		"once it has ended":         {Submitted, session.Script, "w", false},
	} {
		a := Attempt{Number: 1, Role: Work, Worktree: "w", Outcome: c.outcome}
		if a.LooksLikeItsWorker(session.Caller{Actor: session.Actor{Kind: c.kind}, Worktree: c.in}) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
