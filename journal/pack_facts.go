package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func redirection(issue todo.Issue, said []Entry) string {
	if issue.RedirectTo == "" {
		return ""
	}
	note := "go on to " + string(issue.RedirectTo)
	if redirects := ofType(said, Redirect); len(redirects) > 0 {
		note += " (" + redirects[0].Text + ")"
	}
	return note
}

func outcome(issue todo.Issue, said []Entry) string {
	if issue.Status != todo.Closed {
		return ""
	}
	told := cmp.Or(issue.Outcome, closingWords(said))
	if issue.OutcomeTag == "" {
		return told
	}
	return "[" + string(issue.OutcomeTag) + "] " + told
}

// closingWords is the reason that was given when the issue was last closed.
func closingWords(said []Entry) string {
	if closings := ofType(said, Closed); len(closings) > 0 {
		return closings[0].Text
	}
	return ""
}

func state(issue todo.Issue) string {
	facts := []string{string(issue.Priority) + " " + string(issue.Type)}
	if issue.Deleted() {
		facts = append(facts, "deleted")
	}
	if issue.Claim.Held() {
		facts = append(facts, "held by "+string(issue.Claim.Session))
	}
	if issue.Status == todo.InReview && issue.Submission.Commit != "" {
		facts = append(facts, "submitted at "+text.ShortCommit(issue.Submission.Commit))
	}
	if issue.Parent != "" {
		facts = append(facts, "part of "+string(issue.Parent))
	}
	if len(issue.DependsOn) > 0 {
		facts = append(facts, "depends on "+text.Join(issue.DependsOn, ", "))
	}
	if len(issue.Labels) > 0 {
		facts = append(facts, "labelled "+strings.Join(issue.Labels, ", "))
	}
	return strings.Join(facts, "; ")
}

// changesRequested lists the rejections, newest first, each followed by the points that led to it in the order made.
func changesRequested(said []Entry) []Entry {
	var requested []Entry
	pointsAt := 0
	for _, entry := range said {
		if isPoint(entry) {
			requested = slices.Insert(requested, pointsAt, entry)
		} else if entry.Type == Reviewed && entry.Verdict.Decision == review.Rejected {
			requested = append(requested, entry)
			pointsAt = len(requested)
		}
	}
	return requested
}

func isPoint(entry Entry) bool {
	_, ok := entry.Point()
	return ok
}

// conversation lists the comments, questions and answers, each with its author before its text. Points are
// among the changes requested.
func conversation(said []Entry) []Entry {
	entries := slices.DeleteFunc(ofType(said, Comment, Question, Answer), isPoint)
	for n := range entries {
		entry := &entries[n]
		author := text.Clip(cmp.Or(string(entry.Session), "someone"), 40)
		if entry.Agent != "" {
			author = fmt.Sprintf("%s (%s)", entry.Agent, author)
		}
		switch {
		case entry.Type == Answer:
			author += " answered"
		case entry.Type == Question && entry.Open:
			author += " asked, and has no answer yet"
		case entry.Type == Question:
			author += " asked"
		}
		entry.Text = author + ": " + entry.Text
	}
	return entries
}

// blockers lists the blockers that were logged since the issue was last unblocked.
func blockers(issue todo.Issue, said []Entry) []Entry {
	if issue.Status == todo.Closed {
		return nil
	}
	if end := slices.IndexFunc(said, func(e Entry) bool { return e.Type == Unblocked }); end >= 0 {
		said = said[:end]
	}
	return ofType(said, Blocker)
}
