package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Event is a statement that may take effect: on an earlier entry, or on its issue.
type Event struct {
	// Statement's Issue defaults to that of the entry corrected or superseded.
	Statement
	// Corrects and Supersedes name an entry, which then leaves packs, searches and
	// pull request text. Only Supersedes may name one of another issue.
	Corrects, Supersedes string
	// To is the issue that a redirect sends readers on to.
	To string
	// Alternatives are what a decision chose among.
	Alternatives []Alternative
}

// Alternative is one option that was weighed. Each is recorded as an entry of its
// own: a decision if it was chosen, and otherwise a rejection.
type Alternative struct {
	Option    string `json:"option"`
	Chosen    bool   `json:"chosen,omitempty"`
	Rationale string `json:"rationale,omitempty"`
}

func (a Alternative) entry() journal.Entry {
	entry := journal.Entry{Type: journal.Rejection, Text: a.Option + because(a.Rationale)}
	if a.Chosen {
		entry.Type = journal.Decision
	}
	return entry
}

func (e Event) kind() journal.Type {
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
func (j Journal) Record(ctx context.Context, e Event) (journal.Entry, error) {
	return write(ctx, j.p, "event", func(t *txn) (journal.Entry, error) {
		corrected, errCorrected := t.replaceable(e.Corrects)
		superseded, errSuperseded := t.replaceable(e.Supersedes)
		if err := cmp.Or(e.check(), errCorrected, errSuperseded); err != nil {
			return journal.Entry{}, err
		}
		old := corrected
		if e.Supersedes != "" {
			old = superseded
		}
		issue, err := t.issueOrFocus(cmp.Or(e.Issue, string(old.Issue)))
		if err != nil {
			return journal.Entry{}, err
		}
		entry := journal.Entry{
			Issue: issue.ID, Type: e.kind(), Text: e.Text, Corrects: corrected.ID, Supersedes: superseded.ID,
		}
		switch entry.Type {
		case journal.Opened, journal.Closed, journal.Reopened:
			return t.moveByEvent(&issue, entry)
		case journal.Redirect:
			if entry.To, err = t.redirectTarget(&issue, e.To); err != nil {
				return entry, err
			}
		}
		for _, alternative := range e.Alternatives {
			if _, err := t.state(&issue, alternative.entry()); err != nil {
				return entry, err
			}
		}
		return t.stateInPlaceOf(&issue, entry, old)
	})
}

func (e Event) check() error {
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

// entry finds an entry by its id, or by the one it had in the tool it came from.
func (t *txn) entry(ref string) (journal.Entry, error) {
	ref = strings.TrimSpace(ref)
	for _, id := range append([]journal.EntryID{journal.EntryID(strings.ToLower(ref))}, t.Entries().From(ref)...) {
		if entry, ok := t.Entries().Get(id); ok {
			return entry, nil
		}
	}
	return journal.Entry{}, fault.New(fault.NotFound, "entry not found: %s", text.Clip(ref, 60)).
		WithHint("list an issue's entries with: td events list ID")
}

// replaceable is the zero Entry for the empty ref.
func (t *txn) replaceable(ref string) (journal.Entry, error) {
	if ref == "" {
		return journal.Entry{}, nil
	}
	entry, err := t.entry(ref)
	if err == nil && !entry.Type.Stated() && entry.Type != journal.Comment && entry.Type != journal.HandedOff {
		err = fault.New(fault.InvalidInput, "%s records a command (%s), which no later entry can take back", entry.ID, entry.Type)
	}
	return entry, err
}

// stateInPlaceOf records an entry, and retires the old one, which may be the zero Entry.
func (t *txn) stateInPlaceOf(issue *todo.Issue, entry, old journal.Entry) (journal.Entry, error) {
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
	entry, err := t.state(issue, entry)
	if err != nil {
		return entry, err
	}
	if old.ID != "" {
		old.ReplacedBy = entry.ID
		t.Entries().Put(old)
	}
	if old.To != "" {
		t.followRedirects(old.Issue)
	}
	if entry.To != "" {
		t.followRedirects(issue.ID)
	}
	return entry, nil
}

func (t *txn) redirectTarget(issue *todo.Issue, ref string) (todo.ID, error) {
	target, err := t.issue(ref)
	if err != nil {
		return "", err
	}
	return target.ID, refuseCycle("redirects", todo.Cycle(issue.ID, target.ID, func(id todo.ID) []todo.ID {
		next, _ := t.Issues().Get(id)
		return distinct([]todo.ID{next.RedirectTo})
	}))
}

// followRedirects points an issue where its newest redirect does, if that stands.
func (t *txn) followRedirects(id todo.ID) {
	issue, _ := t.Issues().Get(id)
	for _, entry := range t.Entries().Of(id) {
		if entry.To != "" {
			if issue.RedirectTo = ""; entry.Stands() {
				issue.RedirectTo = entry.To
			}
		}
	}
	t.save(&issue)
}

// moveByEvent returns the entry that the move made. Where there was no move to
// make, the words are kept all the same.
func (t *txn) moveByEvent(issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	result, err := Result{Repeated: true}, error(nil)
	switch entry.Type {
	case journal.Closed:
		result, err = t.close(issue, Close{Move: Move{Reason: entry.Text}})
	case journal.Reopened:
		result, err = t.reopen(issue, Move{Reason: entry.Text})
	}
	if err != nil {
		return entry, err
	}
	if result.Repeated {
		return t.record(entry), nil
	}
	timeline := t.Entries().Of(issue.ID)
	return timeline[len(timeline)-1], nil
}

// EventFilter chooses entries. Its zero value chooses all.
type EventFilter struct {
	// Issue is any issue if empty.
	Issue string
	Type  journal.Type
	// Limit is no limit if 0.
	Limit int
}

// Events returns entries, newest first, those that no longer stand included. Among those of
// all issues are the changes to settings, as audit entries with no issue.
func (j Journal) Events(ctx context.Context, f EventFilter) ([]journal.Entry, error) {
	return read(ctx, j.p, func(t *txn) ([]journal.Entry, error) {
		var issues []todo.Issue
		if f.Issue == "" {
			issues = t.Issues().All()
		} else if issue, err := t.issue(f.Issue); err == nil {
			issues = append(issues, issue)
		} else {
			return nil, err
		}
		found := t.gather(issues, f.Limit, func(pack journal.Pack) (chosen []journal.Reason) {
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
			entries = t.withSettingChanges(entries, f.Limit)
		}
		return entries, nil
	})
}
