package journaling

import (
	"cmp"
	"context"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checklists"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Log adds a statement, or a comment, to an issue's timeline. Anyone may, and it
// makes nobody an implementer, unless it takes over work that was passed on.
func Log(ctx context.Context, p *engine.Project, s api.Statement) (journal.Entry, error) {
	return engine.Write(ctx, p, "log", func(t *engine.Txn) (journal.Entry, error) {
		issue, err := t.FindIssueOrFocus(s.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return AddStatement(t, &issue, journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text})
	})
}

// AddStatement records the caller's own words.
func AddStatement(t *engine.Txn, issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	switch {
	case strings.TrimSpace(entry.Text) == "":
		return entry, fault.New(fault.InvalidInput, "the text is empty")
	case entry.Type == journal.Comment:
	case !entry.Type.Stated():
		return entry, fault.New(fault.InvalidInput, "an entry of type %q is made by its own command", entry.Type)
	default:
		if err := t.NoteWorkOn(issue); err != nil {
			return entry, err
		}
	}
	entry.Issue = issue.ID
	return t.RecordEntry(entry), nil
}

// Handoff records where the work stands, with the branch, commit and dirty files,
// and offers the issue to the next new session in this worktree.
func Handoff(ctx context.Context, p *engine.Project, req api.Handoff) (journal.Entry, error) {
	return engine.Write(ctx, p, "handoff", func(t *engine.Txn) (journal.Entry, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return HandOff(t, &issue, req, "")
	})
}

// A worktree with more dirty files than this has a missing ignore rule, not news.
const MaxDirtyRecorded = 200

func HandOff(t *engine.Txn, issue *todo.Issue, req api.Handoff, work todo.WorkSessionID) (journal.Entry, error) {
	if req.FromChecklist {
		var err error
		if req.Handoff, err = checklists.WithChecklist(t, req.Handoff, req.Agent); err != nil {
			return journal.Entry{}, err
		}
	}
	entry := journal.Entry{Issue: issue.ID, Type: journal.HandedOff, Text: req.Note, Handoff: req.Tidy(), WorkSession: work}
	if strings.TrimSpace(entry.Words()) == "" {
		return entry, fault.New(fault.InvalidInput, "the handoff is empty").
			WithHint("give --done, --remaining, --decision or --uncertain, or YAML with those keys on stdin")
	}
	var err error
	if entry.Git, err = t.Snapshot(t.Me.Worktree); err != nil {
		return entry, err
	}
	entry.Git.Dirty = entry.Git.Dirty[:min(len(entry.Git.Dirty), MaxDirtyRecorded)]
	if err := t.NoteWorkOn(issue); err != nil {
		return entry, err
	}
	t.AddImplementer(issue)
	if t.Holds(issue) && issue.Status == todo.InProgress && issue.Claim.Phase != todo.Moved {
		issue.Claim.Phase, issue.Claim.Worktree = todo.HandedOff, t.Me.Worktree
	} else if issue.Claim.Held() && !t.Holds(issue) {
		t.Warn("%s is held by %s, not by you", issue.ID, t.DescribeSession(issue.Claim.Session))
	}
	t.Save(issue)
	entry = t.RecordEntry(entry)
	if req.Release {
		_, err = issues.UnstartOne(t, issue, api.Move{})
	}
	return entry, err
}
