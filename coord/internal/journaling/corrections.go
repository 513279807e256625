package journaling

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/settings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func entryFor(a api.Alternative) journal.Entry {
	entry := journal.Entry{Type: journal.Rejection, Text: a.Option + engine.ReasonSuffix(a.Rationale)}
	if a.Chosen {
		entry.Type = journal.Decision
	}
	return entry
}

func kind(e api.Event) journal.Type {
	switch {
	case e.Type != "":
		return e.Type
	case e.Corrects != "":
		return journal.Correction
	case e.Supersedes != "":
		return journal.Supersede
	default:
		return journal.Progress
	}
}

// Record adds an event to a timeline. One of type close or reopen makes that move,
// under the move's own rules.
func Record(ctx context.Context, p *engine.Project, e api.Event) (journal.Entry, error) {
	return engine.Write(ctx, p, "event", func(t *engine.Txn) (journal.Entry, error) {
		corrected, errCorrected := replaceable(t, e.Corrects)
		superseded, errSuperseded := replaceable(t, e.Supersedes)
		if err := cmp.Or(check(e), errCorrected, errSuperseded); err != nil {
			return journal.Entry{}, err
		}
		old := corrected
		if e.Supersedes != "" {
			old = superseded
		}
		issue, err := t.FindIssueOrFocus(cmp.Or(e.Issue, string(old.Issue)))
		if err != nil {
			return journal.Entry{}, err
		}
		entry := journal.Entry{
			Issue: issue.ID, Type: kind(e), Text: e.Text, Corrects: corrected.ID, Supersedes: superseded.ID,
		}
		switch entry.Type {
		case journal.Opened, journal.Closed, journal.Reopened:
			return moveByEvent(t, &issue, entry)
		case journal.Redirect:
			if entry.To, err = redirectTarget(t, &issue, e.To); err != nil {
				return entry, err
			}
		}
		for _, alternative := range e.Alternatives {
			if _, err := AddStatement(t, &issue, entryFor(alternative)); err != nil {
				return entry, err
			}
		}
		return stateInPlaceOf(t, &issue, entry, old)
	})
}

func check(e api.Event) error {
	replaces := e.Corrects != "" || e.Supersedes != ""
	switch {
	case strings.TrimSpace(e.Text) == "":
		return fault.New(fault.InvalidInput, "the text is empty")
	case e.Corrects != "" && e.Supersedes != "":
		return fault.New(fault.InvalidInput, "an entry corrects another or supersedes it, not both")
	case replaces && e.Type != "" && !e.Type.Stated():
		return fault.New(fault.InvalidInput, "an entry of type %q cannot replace another", e.Type)
	case len(e.Alternatives) > 0 && e.Type != journal.Decision:
		return fault.New(fault.InvalidInput, "only a decision has alternatives")
	case e.Type == journal.Redirect && e.To == "":
		return fault.New(fault.InvalidInput, "a redirect needs the issue that it leads to").WithHint("name it with --to ID")
	case e.Type != journal.Redirect && e.To != "":
		return fault.New(fault.InvalidInput, "only a redirect leads to another issue")
	}
	return nil
}

// replaceable is the zero Entry for the empty ref.
func replaceable(t *engine.Txn, ref string) (journal.Entry, error) {
	if ref == "" {
		return journal.Entry{}, nil
	}
	entry, err := t.FindEntry(ref)
	if err == nil && !entry.Type.Stated() && entry.Type != journal.Comment && entry.Type != journal.HandedOff {
		err = fault.New(fault.InvalidInput, "%s records a command (%s), which no later entry can take back", entry.ID, entry.Type)
	}
	return entry, err
}

// stateInPlaceOf records an entry, and retires the old one, which may be the zero Entry.
func stateInPlaceOf(t *engine.Txn, issue *todo.Issue, entry, old journal.Entry) (journal.Entry, error) {
	if entry.Corrects != "" && old.Issue != issue.ID {
		return entry, fault.New(fault.InvalidInput, "%s is an entry of %s, not of %s", old.ID, old.Issue, issue.ID)
	}
	if newer, replaced := t.Entries().Get(old.ReplacedBy); replaced {
		if newer.Text == entry.Text && newer.Issue == issue.ID {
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
		followRedirects(t, old.Issue)
	}
	if entry.To != "" {
		followRedirects(t, issue.ID)
	}
	return entry, nil
}

func redirectTarget(t *engine.Txn, issue *todo.Issue, ref string) (todo.ID, error) {
	target, err := t.FindIssue(ref)
	if err != nil {
		return "", err
	}
	return target.ID, issues.RefuseCycle("redirects", todo.Cycle(issue.ID, target.ID, func(id todo.ID) []todo.ID {
		next, _ := t.Issues().Get(id)
		return lists.Distinct([]todo.ID{next.RedirectTo})
	}))
}

// followRedirects points an issue where its newest redirect does, if that stands.
func followRedirects(t *engine.Txn, id todo.ID) {
	issue, _ := t.Issues().Get(id)
	for _, entry := range t.Entries().Of(id) {
		if entry.To != "" {
			if issue.RedirectTo = ""; entry.Stands() {
				issue.RedirectTo = entry.To
			}
		}
	}
	t.Save(&issue)
}

// moveByEvent returns the entry that the move made. Where there was no move to
// make, the words are kept all the same.
func moveByEvent(t *engine.Txn, issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	result, err := api.Result{Repeated: true}, error(nil)
	switch entry.Type {
	case journal.Closed:
		result, err = issues.CloseOne(t, issue, api.Close{Move: api.Move{Reason: entry.Text}})
	case journal.Reopened:
		result, err = issues.ReopenOne(t, issue, api.Move{Reason: entry.Text})
	}
	if err != nil {
		return entry, err
	}
	if result.Repeated {
		return t.RecordEntry(entry), nil
	}
	timeline := t.Entries().Of(issue.ID)
	return timeline[len(timeline)-1], nil
}

// Events returns entries, newest first, those that no longer stand included. Among those of
// all issues are the changes to settings, as audit entries with no issue.
func Events(ctx context.Context, p *engine.Project, f api.EventFilter) ([]journal.Entry, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]journal.Entry, error) {
		var issues []todo.Issue
		if f.Issue == "" {
			issues = t.Issues().All()
		} else if issue, err := t.FindIssue(f.Issue); err == nil {
			issues = append(issues, issue)
		} else {
			return nil, err
		}
		found := gather(t, issues, f.Limit, func(pack journal.Pack) (chosen []journal.Reason) {
			for _, entry := range slices.Backward(pack.Timeline) {
				if f.Type == "" || entry.Type == f.Type {
					chosen = append(chosen, journal.Reason{Entry: entry})
				}
			}
			return chosen
		})
		entries := make([]journal.Entry, len(found.Best))
		for i, reason := range found.Best {
			entries[i] = reason.Entry
		}
		if f.Issue == "" && (f.Type == "" || f.Type == journal.Audit) {
			entries = settings.WithSettingChanges(t, entries, f.Limit)
		}
		return entries, nil
	})
}
