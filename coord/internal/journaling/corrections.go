package journaling

import (
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// findReplaceable finds the entry that another is to correct or supersede. It returns the zero Entry for the empty
// ref. Only what somebody said can be replaced, and not the record of a command such as td close.
func findReplaceable(t *engine.Txn, ref string) (journal.Entry, error) {
	if ref == "" {
		return journal.Entry{}, nil
	}
	entry, err := findEntry(t, ref)
	if err != nil {
		return entry, err
	}
	if !talk.Said(entry.Type) {
		return entry, fault.New(fault.InvalidInput,
			"%s records a command (%s), which no later entry can take back", entry.ID, entry.Type)
	}
	return entry, nil
}

// addInPlaceOf records an entry, and marks the old one as replaced by it. The old one is the zero Entry if the new
// one replaces nothing.
func addInPlaceOf(t *engine.Txn, issue *todo.Issue, entry, old journal.Entry) (journal.Entry, error) {
	if entry.Corrects != "" && old.Issue != issue.ID {
		return entry, fault.New(fault.InvalidInput, "%s is an entry of %s, not of %s", old.ID, old.Issue, issue.ID)
	}
	if newer, replaced := t.Entries().Get(old.ReplacedBy); replaced {
		repeated := newer.Text == entry.Text && newer.Issue == issue.ID
		if repeated {
			return newer, nil
		}
		return entry, fault.New(fault.Conflict, "%s was already replaced by %s", old.ID, newer.ID).
			WithHint("correct or supersede %s instead", newer.ID)
	}
	entry, err := AddStatement(t, issue, entry)
	if err != nil {
		return entry, err
	}
	if old.ID != "" {
		old.ReplacedBy = entry.ID
		t.Entries().Put(old)
	}
	if old.To != "" {
		updateRedirect(t, old.Issue)
	}
	if entry.To != "" {
		updateRedirect(t, issue.ID)
	}
	return entry, nil
}

// findRedirectTarget finds the issue that a redirect leads to, and refuses one that leads back again.
func findRedirectTarget(t *engine.Txn, issue *todo.Issue, ref string) (todo.ID, error) {
	target, err := t.FindIssue(ref)
	if err != nil {
		return "", err
	}
	cycle := todo.Cycle(issue.ID, target.ID, func(id todo.ID) []todo.ID {
		next, _ := t.Issues().Get(id)
		if next.RedirectTo == "" {
			return nil
		}
		return []todo.ID{next.RedirectTo}
	})
	return target.ID, issues.RefuseCycle("redirects", cycle)
}

// updateRedirect sets an issue's RedirectTo from the newest redirect in its timeline. If that entry was replaced,
// the issue leads nowhere: an older redirect does not come back.
func updateRedirect(t *engine.Txn, id todo.ID) {
	issue, _ := t.Issues().Get(id)
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		if entry.To == "" {
			continue
		}
		issue.RedirectTo = ""
		if entry.Stands() {
			issue.RedirectTo = entry.To
		}
		break
	}
	t.Save(&issue)
}
