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
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Record adds an event to a timeline. An event of type close or reopen also closes or reopens the issue, under the
// same rules as td close and td reopen.
func Record(ctx context.Context, p *engine.Project, event api.Event) (journal.Entry, error) {
	return engine.Write(ctx, p, "event", func(t *engine.Txn) (journal.Entry, error) { return recordEvent(t, event) })
}

func recordEvent(t *engine.Txn, event api.Event) (journal.Entry, error) {
	if err := checkEvent(event); err != nil {
		return journal.Entry{}, err
	}
	replaced, err := findReplaceable(t, cmp.Or(event.Corrects, event.Supersedes))
	if err != nil {
		return journal.Entry{}, err
	}
	issue, err := t.FindIssueOrFocus(cmp.Or(event.Issue, string(replaced.Issue)))
	if err != nil {
		return journal.Entry{}, err
	}
	entry := journal.Entry{Issue: issue.ID, Type: entryTypeOf(event), Text: event.Text}
	if event.Corrects != "" {
		entry.Corrects = replaced.ID
	} else {
		entry.Supersedes = replaced.ID
	}

	switch entry.Type {
	case journal.Opened:
		return t.RecordEntry(entry), nil
	case journal.Closed, journal.Reopened:
		return closeOrReopen(t, &issue, entry)
	case journal.Redirect:
		entry.To, err = findRedirectTarget(t, &issue, event.To)
		if err != nil {
			return entry, err
		}
	}
	for _, alternative := range event.Alternatives {
		if _, err := AddStatement(t, &issue, alternativeEntry(alternative)); err != nil {
			return entry, err
		}
	}
	return addInPlaceOf(t, &issue, entry, replaced)
}

// checkEvent refuses an event whose fields do not go together.
func checkEvent(e api.Event) error {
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
		return fault.New(fault.InvalidInput, "a redirect needs the issue that it leads to").
			WithHint("name it with --to ID")
	case e.Type != journal.Redirect && e.To != "":
		return fault.New(fault.InvalidInput, "only a redirect leads to another issue")
	}
	return nil
}

// entryTypeOf returns the type that an event names, or else the one that its other fields imply.
func entryTypeOf(e api.Event) journal.Type {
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

// alternativeEntry turns one option of a decision into an entry: a decision if it was chosen, else a rejection.
func alternativeEntry(a api.Alternative) journal.Entry {
	entry := journal.Entry{Type: journal.Rejection, Text: a.Option + engine.ReasonSuffix(a.Rationale)}
	if a.Chosen {
		entry.Type = journal.Decision
	}
	return entry
}

// closeOrReopen changes an issue's status as the entry says, and returns the entry that the change recorded. If the
// issue has that status already, the entry itself is recorded, so that the caller's words are not lost.
func closeOrReopen(t *engine.Txn, issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	var result api.Result
	var err error
	move := api.Move{Reason: entry.Text}
	if entry.Type == journal.Closed {
		result, err = issues.CloseOne(t, issue, api.Close{Move: move})
	} else {
		result, err = issues.ReopenOne(t, issue, move)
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

// Events returns entries, newest first, including those that were replaced or dismissed. A list of all issues'
// entries also has the changes to settings, as audit entries with no issue.
func Events(ctx context.Context, p *engine.Project, ref string, kind journal.Type, limit int) ([]journal.Entry, error) {
	ofType := func(pack journal.Pack) []journal.Reason {
		var chosen []journal.Reason
		for _, entry := range slices.Backward(pack.Timeline) {
			if kind == "" || entry.Type == kind {
				chosen = append(chosen, journal.Reason{Entry: entry})
			}
		}
		return chosen
	}
	return engine.Read(ctx, p, func(t *engine.Txn) ([]journal.Entry, error) {
		scope, err := oneIssueOrAll(t, ref)
		if err != nil {
			return nil, err
		}
		found := collectReasons(t, scope, limit, ofType)
		entries := make([]journal.Entry, len(found.Best))
		for i, reason := range found.Best {
			entries[i] = reason.Entry
		}
		wantsAudit := kind == "" || kind == journal.Audit
		if ref == "" && wantsAudit {
			entries = settings.WithSettingChanges(t, entries, limit)
		}
		return entries, nil
	})
}

func oneIssueOrAll(t *engine.Txn, ref string) ([]todo.Issue, error) {
	if ref == "" {
		return t.Issues().All(), nil
	}
	issue, err := t.FindIssue(ref)
	return []todo.Issue{issue}, err
}
