package hooks

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// These bound the time that the edit hook takes, and the room that its advice takes in the agent's context.
const (
	lessonIssuesRead = 30
	lessonsShown     = 3
	lessonBytes      = 240
)

// earlierLessons returns lines of advice with the rejections and constraints that were recorded about a file.
// ownIssue is the issue that the caller works on, if any.
func earlierLessons(t *engine.Txn, file string, ownIssue todo.ID) []string {
	lessons := findLessons(t, file, ownIssue)
	if len(lessons) == 0 {
		return nil
	}
	lines := []string{fmt.Sprintf("Recorded earlier about %s (all of it: td why %s):", file, text.ShellPath(file))}
	for _, lesson := range lessons[:min(len(lessons), lessonsShown)] {
		kind := string(lesson.Type)
		if lesson.Suggested {
			kind = "suggested " + kind
		}
		words := text.Clip(text.Line(lesson.Text), lessonBytes)
		lines = append(lines, fmt.Sprintf("- %s in %s: %s", kind, lesson.Issue, words))
	}
	return lines
}

// findLessons collects rejections and constraints, best first, from the most recent issues that concern a file.
func findLessons(t *engine.Txn, file string, ownIssue todo.ID) []journal.Reason {
	subject := journal.Subject{Path: file, Exists: true}
	issues := t.LoadIssues(journaling.Concerning(t, subject))
	issues = slices.DeleteFunc(issues, func(i todo.Issue) bool { return i.Deleted() })
	slices.SortFunc(issues, func(a, b todo.Issue) int { return b.ActiveAt().Compare(a.ActiveAt()) })

	var lessons []journal.Reason
	for _, issue := range issues[:min(len(issues), lessonIssuesRead)] {
		// An indirect reason does not name the file: its issue merely touched it. That is not worth telling for the
		// caller's own issue, whose entries are in its briefing, nor for a file such as go.sum that most issues touch.
		directOnly := issue.ID == ownIssue || t.EverybodyTouches(file)
		for _, reason := range t.PackOf(issue).Why(subject) {
			tooRemote := reason.Indirect && directOnly
			if reason.Type != journal.Decision && !tooRemote {
				lessons = append(lessons, reason)
			}
		}
	}
	slices.SortStableFunc(lessons, journaling.DirectFirst)
	return lessons
}
