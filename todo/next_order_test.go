package todo_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/todo"
)

// backlogOf makes issues from lines, oldest first. It knows the words of planOf, and some more.
func backlogOf(lines []string) []*todo.Issue {
	extra := map[string]func(*todo.Issue){
		"urgent":     func(i *todo.Issue) { i.Priority = todo.P0 },
		"here":       func(i *todo.Issue) { i.Workspace = "here" },
		"mine":       func(i *todo.Issue) { i.Claim.Session = "me" },
		"rework":     func(i *todo.Issue) { i.Rework = true },
		"prompted":   func(i *todo.Issue) { i.AutoOpened = true },
		"redirected": func(i *todo.Issue) { i.RedirectTo = "elsewhere" },
	}
	var backlog []*todo.Issue
	for n, line := range lines {
		words := strings.Fields(line)
		plain := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return extra[word] != nil })
		issue := planOf(strings.Join(plain, " "))[todo.ID(words[0])]
		issue.Priority = todo.P2
		issue.CreatedAt = time.Unix(int64(n), 0)
		for _, word := range words {
			if set := extra[word]; set != nil {
				set(issue)
			}
		}
		backlog = append(backlog, issue)
	}
	return backlog
}

func TestOrderOfNext(t *testing.T) {
	picker := todo.Picker{
		Session: "me", Worktree: "here", Today: "2027-01-10", Stacked: []todo.ID{"stacked", "stacked2"},
		Taken:    func(i *todo.Issue) bool { return strings.HasPrefix(string(i.ID), "taken") },
		HeldBack: func(i *todo.Issue) bool { return i.Parent == "stalled" },
	}
	for name, c := range map[string]struct {
		backlog []string
		want    string
	}{
		"the oldest first":          {[]string{"b", "a"}, "b a"},
		"priority before age":       {[]string{"a", "b urgent"}, "b a"},
		"unblocking before age":     {[]string{"a", "b", "c after:b"}, "b a"},
		"priority before that":      {[]string{"a", "b after:a", "c urgent"}, "c a"},
		"unblocking through others": {[]string{"a", "b after:a", "c", "d after:c", "e after:d"}, "c a"},
		"the tiers before priority": {
			[]string{
				"other urgent", "x in_review", "stacked here after:x urgent", "reserved here",
				"taken in_progress mine rework",
			},
			"taken reserved stacked other",
		},
		"within the first tiers": {
			[]string{"a here", "b here urgent", "c in_progress mine rework", "d in_progress mine rework urgent"},
			"d c b a",
		},
		"stacked issues by urgency": {
			[]string{"x in_review", "stacked here after:x", "stacked2 here after:x urgent"}, "stacked2 stacked",
		},
		"stacked but deferred":      {[]string{"x in_review", "stacked here after:x until:2030-01-01"}, ""},
		"work whose holder is gone": {[]string{"a in_progress"}, "a"},
		"what is taken":             {[]string{"taken", "taken2 in_progress", "taken3 in_progress mine"}, ""},
		"another's rework":          {[]string{"taken in_progress rework"}, ""},
		"blocked rework":            {[]string{"a blocked mine rework"}, ""},
		"the other statuses":        {[]string{"a in_review", "b blocked", "c closed"}, ""},
		"what is never handed out":  {[]string{"a epic", "b prompted", "c redirected"}, ""},
		"deferred, until the day":   {[]string{"a until:2027-01-11", "b until:2027-01-10"}, "b"},
		"held back":                 {[]string{"a in:stalled", "b in:other"}, "b"},
		"waiting for code to land":  {[]string{"x unlanded", "a after:x", "y closed", "b after:y"}, "b"},
		"reserved, but still waits": {[]string{"x in_review", "a here after:x"}, ""},
	} {
		var ids []string
		for _, issue := range picker.Order(backlogOf(c.backlog)) {
			ids = append(ids, string(issue.ID))
		}
		if got := strings.Join(ids, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
