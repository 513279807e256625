package coord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/randomid"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// WorkSessions groups work on several issues under one name, so that one log
// entry or one handoff serves them all. A work session outlives --new-session.
type WorkSessions struct{ p *Project }

// WorkSessions returns the handle.
func (p *Project) WorkSessions() WorkSessions { return WorkSessions{p} }

// WorkResult is a work session after a change, and what that did to its issues.
type WorkResult struct {
	WorkSession todo.WorkSession `json:"work_session"`
	// Issues are the ones concerned, and Results the changes to their status.
	Issues  []todo.ID `json:"issues"`
	Results []Result  `json:"results"`
}

// change applies use to the caller's work session, and stores it.
func (w WorkSessions) change(ctx context.Context, command string, use func(*txn, *WorkResult) error) (WorkResult, error) {
	return write(ctx, w.p, command, func(t *txn) (WorkResult, error) {
		work, ok := t.WorkSessions().Active(t.me.Line)
		if !ok {
			return WorkResult{}, fault.New(fault.NoActiveSession, "no work session is under way").WithHint("begin one with: td ws start NAME")
		}
		r := WorkResult{work, []todo.ID{}, []Result{}}
		err := use(t, &r)
		t.WorkSessions().Put(work.ID, r.WorkSession)
		return r, err
	})
}

// Start begins a work session. The caller may have one at a time.
func (w WorkSessions) Start(ctx context.Context, name string) (WorkResult, error) {
	if name = strings.TrimSpace(name); name == "" {
		return WorkResult{}, fault.New(fault.InvalidInput, "a work session needs a name")
	}
	return write(ctx, w.p, "ws start", func(t *txn) (WorkResult, error) {
		work, ok := t.WorkSessions().Active(t.me.Line)
		if ok && work.Name != name {
			return WorkResult{}, fault.New(fault.Conflict, "work session %s %q is under way", work.ID, text.Clip(work.Name, 60)).
				WithHint("finish it with: td ws handoff, or td ws end")
		}
		at, err := t.head(t.me.Worktree)
		if !ok {
			work = todo.WorkSession{
				ID: randomid.New("ws-", t.WorkSessions().Has), Name: name, Session: t.me.Line, Issues: []todo.ID{}, StartedAt: t.now, StartSHA: at.Commit,
			}
			t.WorkSessions().Put(work.ID, work)
		}
		return WorkResult{work, work.Issues, []Result{}}, cmp.Or(err, text.Check("the name", name))
	})
}

// Tag adds issues to the work session and, if asked to, starts them.
func (w WorkSessions) Tag(ctx context.Context, refs []string, start bool) (WorkResult, error) {
	return w.change(ctx, "ws tag", func(t *txn, r *WorkResult) (err error) {
		if r.Issues, err = t.issueIDs(refs); err != nil {
			return err
		}
		r.Issues = listOf(distinct(r.Issues))
		if r.WorkSession.Issues = listOf(distinct(slices.Concat(r.WorkSession.Issues, r.Issues))); !start {
			return nil
		}
		r.Results, err = t.eachFound(refs, t.issue, func(t *txn, issue *todo.Issue) (Result, error) { return t.start(issue, Start{}) })
		return err
	})
}

// Untag takes issues out of the work session. Their claims stay.
func (w WorkSessions) Untag(ctx context.Context, refs []string) (WorkResult, error) {
	return w.change(ctx, "ws untag", func(t *txn, r *WorkResult) (err error) {
		r.Issues, err = t.issueIDs(refs)
		r.WorkSession.Issues = slices.DeleteFunc(r.WorkSession.Issues, func(id todo.ID) bool { return slices.Contains(r.Issues, id) })
		return err
	})
}

// tagged returns the work session's issues that can still be worked on.
func (t *txn) tagged(work todo.WorkSession) ([]todo.Issue, error) {
	issues := slices.DeleteFunc(t.load(work.Issues), func(i todo.Issue) bool { return i.Deleted() || i.Status == todo.Closed })
	if len(issues) == 0 {
		return nil, fault.New(fault.InvalidInput, "work session %s has no unfinished issue", work.ID).WithHint("add one with: td ws tag ID")
	}
	return issues, nil
}

// Log adds a statement to every tagged issue, or only to the one that it names.
func (w WorkSessions) Log(ctx context.Context, s Statement) (WorkResult, error) {
	return w.change(ctx, "ws log", func(t *txn, r *WorkResult) (err error) {
		issues := make([]todo.Issue, 1)
		if s.Issue != "" {
			issues[0], err = t.issue(s.Issue)
		} else {
			issues, err = t.tagged(r.WorkSession)
		}
		for i := 0; i < len(issues) && err == nil; i++ {
			_, err = t.state(&issues[i], journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text, WorkSession: r.WorkSession.ID})
			r.Issues = append(r.Issues, issues[i].ID)
		}
		return err
	})
}

// WorkHandoff is a request to hand off every issue of a work session.
type WorkHandoff struct {
	// With no items and no note, each issue's handoff is made from its entries
	// of this work session.
	journal.Handoff
	Note string
	// Continue leaves the work session under way. Review submits the issues too.
	Continue, Review bool
}

// Handoff hands off every tagged issue, and ends the work session.
func (w WorkSessions) Handoff(ctx context.Context, req WorkHandoff) (WorkResult, error) {
	return w.change(ctx, "ws handoff", func(t *txn, r *WorkResult) error {
		issues, err := t.tagged(r.WorkSession)
		if err != nil {
			return err
		}
		for i := range issues {
			issue, one := &issues[i], Handoff{Handoff: req.Tidy(), Note: req.Note}
			if len(one.Items()) == 0 && one.Note == "" {
				one.Handoff = journal.HandoffFrom(slices.DeleteFunc(t.Entries().Of(issue.ID),
					func(e journal.Entry) bool { return e.WorkSession != r.WorkSession.ID }))
			}
			if _, err := t.handOff(issue, one, r.WorkSession.ID); err != nil {
				return fmt.Errorf("%s: %w", issue.ID, err)
			}
			if r.Issues = append(r.Issues, issue.ID); req.Review {
				result, err := t.submit(issue, Submit{})
				if err != nil {
					return err
				}
				r.Results = append(r.Results, result)
			}
		}
		if req.Continue {
			return nil
		}
		return t.endWork(&r.WorkSession)
	})
}

// End ends the work session with no handoff. Its issues stay as they are.
func (w WorkSessions) End(ctx context.Context) (WorkResult, error) {
	return w.change(ctx, "ws end", func(t *txn, r *WorkResult) error {
		r.Issues = r.WorkSession.Issues
		return t.endWork(&r.WorkSession)
	})
}

func (t *txn) endWork(work *todo.WorkSession) error {
	at, err := t.head(t.me.Worktree)
	work.EndedAt, work.EndSHA = t.now, at.Commit
	return err
}

// WorkDetail is a work session, its issues, and what was recorded during it.
type WorkDetail struct {
	// WorkSession is nil if the caller's own was asked for, and it has none.
	WorkSession *todo.WorkSession `json:"work_session"`
	Issues      []todo.ID         `json:"issues"`
	Briefs      []Brief           `json:"issue_details"`
	Entries     []journal.Entry   `json:"logs"`
}

// Show returns a work session by its id; given none, the caller's own.
func (w WorkSessions) Show(ctx context.Context, id string) (WorkDetail, error) {
	return read(ctx, w.p, func(t *txn) (WorkDetail, error) {
		work, ok := t.WorkSessions().Active(t.me.Line)
		if id != "" {
			if work, ok = t.WorkSessions().Get(todo.WorkSessionID("ws-" + strings.TrimPrefix(id, "ws-"))); !ok {
				return WorkDetail{}, fault.New(fault.NotFound, "work session not found: %s", text.Clip(id, 60)).WithHint("list them with: td ws list")
			}
		}
		d := WorkDetail{Issues: listOf(work.Issues), Briefs: t.briefs(work.Issues), Entries: []journal.Entry{}}
		if !ok {
			return d, nil
		}
		d.WorkSession = &work
		for _, id := range t.Entries().During(work.ID) {
			if entry, _ := t.Entries().Get(id); entry.Stands() {
				d.Entries = append(d.Entries, entry)
			}
		}
		slices.SortStableFunc(d.Entries, func(a, b journal.Entry) int { return a.At.Compare(b.At) })
		return d, nil
	})
}

// List returns every work session, the latest first.
func (w WorkSessions) List(ctx context.Context) ([]todo.WorkSession, error) {
	return read(ctx, w.p, func(t *txn) ([]todo.WorkSession, error) {
		all := listOf(t.WorkSessions().All())
		slices.SortStableFunc(all, func(a, b todo.WorkSession) int { return b.StartedAt.Compare(a.StartedAt) })
		return all, nil
	})
}
