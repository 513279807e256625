package todo_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func TestTransitions(t *testing.T) {
	type issue = todo.Issue
	earlier, now := time.Unix(100, 0), time.Unix(200, 0)
	claim := func(phase todo.Phase) todo.Claim {
		return todo.Claim{Session: "worker", Worktree: "w", Phase: phase, Commit: "start", At: earlier}
	}
	working, handedOff := claim(todo.Working), claim(todo.HandedOff)
	submitted := review.Submission{Commit: "tip", Since: "base", Worktree: "w", At: now}
	implementers := []review.Party{{Session: "worker"}}
	approved := issue{
		Status: todo.Closed, Outcome: "It works", OutcomeTag: todo.Done, Landing: todo.AwaitsLanding,
		Submission: submitted, Implementers: implementers,
		Reviewer: "reviewer", ReviewedAt: now, ClosedBy: "reviewer", ClosedAt: now,
	}

	for name, c := range map[string]struct {
		before issue
		move   func(*issue)
		after  issue
	}{
		"start": {
			issue{Status: todo.Open, Claim: claim(todo.Started)}, (*issue).Start,
			issue{Status: todo.InProgress, Claim: claim(todo.Started)},
		},
		"start again after a handoff": {
			issue{Status: todo.InProgress, Claim: handedOff}, (*issue).Start,
			issue{Status: todo.InProgress, Claim: working},
		},
		"start a blocked issue that was handed off": {
			issue{Status: todo.Blocked, Claim: handedOff}, (*issue).Start,
			issue{Status: todo.InProgress, Claim: handedOff},
		},
		"unstart": {
			issue{Status: todo.InProgress, Claim: working, Implementers: implementers}, (*issue).Unstart,
			issue{Status: todo.Open, Implementers: implementers},
		},
		"block": {
			issue{Status: todo.InProgress, Claim: working}, (*issue).Block,
			issue{Status: todo.Blocked, Claim: working},
		},
		"unblock with a holder": {
			issue{Status: todo.Blocked, Claim: working}, (*issue).Unblock,
			issue{Status: todo.InProgress, Claim: working},
		},
		"unblock with no holder": {issue{Status: todo.Blocked}, (*issue).Unblock, issue{Status: todo.Open}},
		"submit rework": {
			issue{Status: todo.InProgress, Claim: handedOff, Rework: true},
			func(i *issue) { i.Submit(submitted, "person") },
			issue{Status: todo.InReview, Claim: working, Submission: submitted, RequestedBy: "person"},
		},
		"give a verdict": {
			issue{Status: todo.InReview},
			func(i *issue) { i.MarkReviewed("reviewer", now) },
			issue{Status: todo.InReview, Reviewer: "reviewer", ReviewedAt: now},
		},
		"close": {
			issue{Status: todo.InProgress, Claim: working, Rework: true},
			func(i *issue) { i.Close(todo.Abandoned, "person", now) },
			issue{Status: todo.Closed, OutcomeTag: todo.Abandoned, ClosedBy: "person", ClosedAt: now},
		},
		"send back from review": {
			issue{Status: todo.InReview, Claim: handedOff, Submission: submitted},
			func(i *issue) { i.SendBack("worker") },
			issue{Status: todo.InProgress, Claim: working, Submission: submitted, Rework: true},
		},
		"send back from review to nobody": {
			issue{Status: todo.InReview},
			func(i *issue) { i.SendBack("") },
			issue{Status: todo.Open, Rework: true},
		},
		"send back what could not land": {
			approved,
			func(i *issue) { i.SendBack("successor") },
			issue{
				Status: todo.InProgress, Rework: true, Outcome: "It works", Submission: submitted,
				Implementers: implementers, Reviewer: "reviewer", ReviewedAt: now,
				Claim: todo.Claim{Session: "successor", Worktree: "w", Phase: todo.Working, Commit: "base", At: now},
			},
		},
		"send back to nobody what could not land": {
			approved,
			func(i *issue) { i.SendBack("") },
			issue{
				Status: todo.Open, Rework: true, Outcome: "It works", Submission: submitted,
				Implementers: implementers, Reviewer: "reviewer", ReviewedAt: now,
			},
		},
		"reopen": {
			approved, (*issue).Reopen,
			issue{Status: todo.Open, Implementers: implementers, Reviewer: "reviewer", ReviewedAt: now},
		},
		"delete work in progress": {
			issue{Status: todo.InProgress, Claim: working},
			func(i *issue) { i.Delete(now) },
			issue{Status: todo.Open, DeletedAt: now},
		},
		"delete work in review": {
			issue{Status: todo.InReview, Claim: working},
			func(i *issue) { i.Delete(now) },
			issue{Status: todo.InReview, DeletedAt: now},
		},
		"restore": {issue{Status: todo.Blocked, DeletedAt: now}, (*issue).Restore, issue{Status: todo.Blocked}},
	} {
		got := c.before
		c.move(&got)
		if !reflect.DeepEqual(got, c.after) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, c.after)
		}
	}
}
