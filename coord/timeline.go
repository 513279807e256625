package coord

import (
	"cmp"
	"context"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Journal writes and reads issues' timelines.
type Journal struct{ p *Project }

// Journal returns the handle.
func (p *Project) Journal() Journal { return Journal{p} }

// Statement is something to put in an issue's timeline.
type Statement struct {
	// Issue defaults to the caller's focus.
	Issue string
	// Type defaults to progress.
	Type journal.Type
	Text string
}

// Log adds a statement, or a comment, to an issue's timeline. Anyone may, and it
// makes nobody an implementer, unless it takes over work that was passed on.
func (j Journal) Log(ctx context.Context, s Statement) (journal.Entry, error) {
	return write(ctx, j.p, "log", func(t *txn) (journal.Entry, error) {
		issue, err := t.issueOrFocus(s.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return t.state(&issue, journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text})
	})
}

// state records the caller's own words.
func (t *txn) state(issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	switch {
	case strings.TrimSpace(entry.Text) == "":
		return entry, fault.New(fault.InvalidInput, "the text is empty")
	case entry.Type == journal.Comment:
	case !entry.Type.Stated():
		return entry, fault.New(fault.InvalidInput, "an entry of type %q is made by its own command", entry.Type)
	default:
		if err := t.carryOn(issue); err != nil {
			return entry, err
		}
	}
	entry.Issue = issue.ID
	return t.record(entry), nil
}

// Handoff is a request to record where the work on an issue stands.
type Handoff struct {
	// Issue defaults to the caller's focus.
	Issue string
	journal.Handoff
	// Note is free text beside the lists.
	Note string
	// FromChecklist adds the caller's checklist, or that of the sub-agent named, to
	// what is done and remaining.
	FromChecklist bool
	Agent         string
	// Release gives up the claim, which a handoff otherwise keeps.
	Release bool
}

// Handoff records where the work stands, with the branch, commit and dirty files,
// and offers the issue to the next new session in this worktree.
func (j Journal) Handoff(ctx context.Context, req Handoff) (journal.Entry, error) {
	return write(ctx, j.p, "handoff", func(t *txn) (journal.Entry, error) {
		issue, err := t.issueOrFocus(req.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return t.handOff(&issue, req, "")
	})
}

// A worktree with more dirty files than this has a missing ignore rule, not news.
const maxDirtyRecorded = 200

func (t *txn) handOff(issue *todo.Issue, req Handoff, work todo.WorkSessionID) (journal.Entry, error) {
	if req.FromChecklist {
		var err error
		if req.Handoff, err = t.withChecklist(req.Handoff, req.Agent); err != nil {
			return journal.Entry{}, err
		}
	}
	entry := journal.Entry{Issue: issue.ID, Type: journal.HandedOff, Text: req.Note, Handoff: req.Tidy(), WorkSession: work}
	if strings.TrimSpace(entry.Words()) == "" {
		return entry, fault.New(fault.InvalidInput, "the handoff is empty").
			WithHint("give --done, --remaining, --decision or --uncertain, or YAML with those keys on stdin")
	}
	var err error
	if entry.Git, err = t.snapshot(t.me.Worktree); err != nil {
		return entry, err
	}
	entry.Git.Dirty = entry.Git.Dirty[:min(len(entry.Git.Dirty), maxDirtyRecorded)]
	if err := t.carryOn(issue); err != nil {
		return entry, err
	}
	t.implement(issue)
	if t.holds(issue) && issue.Status == todo.InProgress && issue.Claim.Phase != todo.Moved {
		issue.Claim.Phase, issue.Claim.Worktree = todo.HandedOff, t.me.Worktree
	} else if issue.Claim.Held() && !t.holds(issue) {
		t.warn("%s is held by %s, not by you", issue.ID, t.describe(issue.Claim.Session))
	}
	t.save(issue)
	entry = t.record(entry)
	if req.Release {
		_, err = t.unstart(issue, Move{})
	}
	return entry, err
}

// record adds an entry to its issue's timeline, as the caller's and as of now.
func (t *txn) record(entry journal.Entry) journal.Entry {
	entry.Session, entry.Agent = t.me.ID, t.me.Actor.Kind
	entry.Source = cmp.Or(entry.Source, t.p.opts.Source)
	if entry.At.IsZero() {
		entry.At = t.now
	}
	t.refused = cmp.Or(t.refused, text.Check("the text", entry.Words()))
	return t.Entries().Append(entry)
}

func (t *txn) note(issue *todo.Issue, kind journal.Type, words string) {
	t.record(journal.Entry{Issue: issue.ID, Type: kind, Text: words})
}
