package talk

import (
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// IsNews reports whether a new entry must be told to whoever holds its issue, given the issue's claim.
func IsNews(entry *journal.Entry, claim todo.Claim) bool {
	// An answer is news even with no holder, since whoever takes the issue up next needs it.
	if entry.Type == journal.Answer {
		return true
	}
	approversNote := entry.Verdict.Decision == review.Approved && entry.Text != ""
	meantForHolder := entry.Type == journal.Comment || approversNote
	return meantForHolder && HasListener(claim, entry.Session)
}

// HasListener reports whether someone other than the author works on an issue, or is about to. The author
// may be a holder that has handed the issue off, or a person who started it for an agent that has yet to come.
func HasListener(claim todo.Claim, author session.ID) bool {
	return claim.Held() && (claim.Session != author || claim.Phase != todo.Working)
}

// Missed lists the news that the last submission in a timeline was made without: what had not reached its holder, and
// the changes to its instructions since. A comment since then is a part of the review.
func Missed(timeline []journal.Entry) []journal.EntryID {
	var missed []journal.EntryID
	submitted := false
	for _, entry := range timeline {
		changesInstructions := entry.Type == journal.Audit && entry.News
		if entry.Type == journal.Submitted && entry.Stands() {
			missed, submitted = slices.Clone(entry.Missed), true
		} else if changesInstructions && submitted {
			missed = append(missed, entry.ID)
		}
	}
	return missed
}

// Changes says how an issue's instructions have changed, with the whole of each new text.
func Changes(before, after *todo.Issue) []string {
	fields := []struct{ name, before, after string }{
		{"title", before.Title, after.Title},
		{"goal", before.Goal, after.Goal},
		{"description", before.Description, after.Description},
		{"acceptance", before.Acceptance, after.Acceptance},
	}
	var changes []string
	for _, field := range fields {
		if field.after == field.before {
			continue
		}
		change := "changed the " + field.name + " to: " + field.after
		if field.after == "" {
			change = "removed the " + field.name
		}
		changes = append(changes, change)
	}
	return changes
}
