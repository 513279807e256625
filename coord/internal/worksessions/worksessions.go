package worksessions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/sys/randomid"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// change applies use to the caller's work session, and stores it.
func change(ctx context.Context, p *engine.Project, command string, use func(*engine.Txn, *api.WorkResult) error) (api.WorkResult, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) (api.WorkResult, error) {
		work, ok := t.WorkSessions().Active(t.Me.Line)
		if !ok {
			return api.WorkResult{}, fault.New(fault.NoActiveSession, "no work session is under way").WithHint("begin one with: td ws start NAME")
		}
		r := api.WorkResult{WorkSession: work, Issues: []todo.ID{}, Results: []api.Result{}}
		err := use(t, &r)
		t.WorkSessions().Put(work.ID, r.WorkSession)
		return r, err
	})
}

// Start begins a work session. The caller may have one at a time.
func Start(ctx context.Context, p *engine.Project, name string) (api.WorkResult, error) {
	if name = strings.TrimSpace(name); name == "" {
		return api.WorkResult{}, fault.New(fault.InvalidInput, "a work session needs a name")
	}
	return engine.Write(ctx, p, "ws start", func(t *engine.Txn) (api.WorkResult, error) {
		work, ok := t.WorkSessions().Active(t.Me.Line)
		if ok && work.Name != name {
			return api.WorkResult{}, fault.New(fault.Conflict, "work session %s %q is under way", work.ID, text.Clip(work.Name, 60)).
				WithHint("finish it with: td ws handoff, or td ws end")
		}
		at, err := t.Head(t.Me.Worktree)
		if !ok {
			work = todo.WorkSession{
				ID: randomid.New("ws-", t.WorkSessions().Has), Name: name, Session: t.Me.Line, Issues: []todo.ID{}, StartedAt: t.Now, StartSHA: at.Commit,
			}
			t.WorkSessions().Put(work.ID, work)
		}
		return api.WorkResult{WorkSession: work, Issues: work.Issues, Results: []api.Result{}}, cmp.Or(err, text.Check("the name", name))
	})
}

// Tag adds issues to the work session and, if asked to, starts them.
func Tag(ctx context.Context, p *engine.Project, refs []string, start bool) (api.WorkResult, error) {
	return change(ctx, p, "ws tag", func(t *engine.Txn, r *api.WorkResult) (err error) {
		if r.Issues, err = t.FindIssueIDs(refs); err != nil {
			return err
		}
		r.Issues = lists.NonNil(lists.Distinct(r.Issues))
		if r.WorkSession.Issues = lists.NonNil(lists.Distinct(slices.Concat(r.WorkSession.Issues, r.Issues))); !start {
			return nil
		}
		r.Results, err = t.EachFound(refs, t.FindIssue, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
			return issues.StartOne(t, issue, api.Start{})
		})
		return err
	})
}

// Untag takes issues out of the work session. Their claims stay.
func Untag(ctx context.Context, p *engine.Project, refs []string) (api.WorkResult, error) {
	return change(ctx, p, "ws untag", func(t *engine.Txn, r *api.WorkResult) (err error) {
		r.Issues, err = t.FindIssueIDs(refs)
		r.WorkSession.Issues = slices.DeleteFunc(r.WorkSession.Issues, func(id todo.ID) bool { return slices.Contains(r.Issues, id) })
		return err
	})
}

// tagged returns the work session's issues that can still be worked on.
func tagged(t *engine.Txn, work todo.WorkSession) ([]todo.Issue, error) {
	issues := slices.DeleteFunc(t.LoadIssues(work.Issues), func(i todo.Issue) bool { return i.Deleted() || i.Status == todo.Closed })
	if len(issues) == 0 {
		return nil, fault.New(fault.InvalidInput, "work session %s has no unfinished issue", work.ID).WithHint("add one with: td ws tag ID")
	}
	return issues, nil
}

// Log adds a statement to every tagged issue, or only to the one that it names.
func Log(ctx context.Context, p *engine.Project, s api.Statement) (api.WorkResult, error) {
	return change(ctx, p, "ws log", func(t *engine.Txn, r *api.WorkResult) (err error) {
		issues := make([]todo.Issue, 1)
		if s.Issue != "" {
			issues[0], err = t.FindIssue(s.Issue)
		} else {
			issues, err = tagged(t, r.WorkSession)
		}
		for i := 0; i < len(issues) && err == nil; i++ {
			_, err = journaling.AddStatement(t, &issues[i], journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text, WorkSession: r.WorkSession.ID})
			r.Issues = append(r.Issues, issues[i].ID)
		}
		return err
	})
}

// Handoff hands off every tagged issue, and ends the work session.
func Handoff(ctx context.Context, p *engine.Project, req api.WorkHandoff) (api.WorkResult, error) {
	return change(ctx, p, "ws handoff", func(t *engine.Txn, r *api.WorkResult) error {
		issues, err := tagged(t, r.WorkSession)
		if err != nil {
			return err
		}
		for i := range issues {
			issue, one := &issues[i], api.Handoff{Handoff: req.Tidy(), Note: req.Note}
			if len(one.Items()) == 0 && one.Note == "" {
				one.Handoff = journal.HandoffFrom(slices.DeleteFunc(t.Entries().Of(issue.ID),
					func(e journal.Entry) bool { return e.WorkSession != r.WorkSession.ID }))
			}
			if _, err := journaling.HandOff(t, issue, one, r.WorkSession.ID); err != nil {
				return fmt.Errorf("%s: %w", issue.ID, err)
			}
			if r.Issues = append(r.Issues, issue.ID); req.Review {
				result, err := reviewing.SubmitOne(t, issue, api.Submit{})
				if err != nil {
					return err
				}
				r.Results = append(r.Results, result)
			}
		}
		if req.Continue {
			return nil
		}
		return endWork(t, &r.WorkSession)
	})
}

// End ends the work session with no handoff. Its issues stay as they are.
func End(ctx context.Context, p *engine.Project) (api.WorkResult, error) {
	return change(ctx, p, "ws end", func(t *engine.Txn, r *api.WorkResult) error {
		r.Issues = r.WorkSession.Issues
		return endWork(t, &r.WorkSession)
	})
}

func endWork(t *engine.Txn, work *todo.WorkSession) error {
	at, err := t.Head(t.Me.Worktree)
	work.EndedAt, work.EndSHA = t.Now, at.Commit
	return err
}

// Show returns a work session by its id; given none, the caller's own.
func Show(ctx context.Context, p *engine.Project, id string) (api.WorkDetail, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.WorkDetail, error) {
		work, ok := t.WorkSessions().Active(t.Me.Line)
		if id != "" {
			if work, ok = t.WorkSessions().Get(todo.WorkSessionID("ws-" + strings.TrimPrefix(id, "ws-"))); !ok {
				return api.WorkDetail{}, fault.New(fault.NotFound, "work session not found: %s", text.Clip(id, 60)).WithHint("list them with: td ws list")
			}
		}
		d := api.WorkDetail{Issues: lists.NonNil(work.Issues), Briefs: finding.Briefs(t, work.Issues), Entries: []journal.Entry{}}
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
func List(ctx context.Context, p *engine.Project) ([]todo.WorkSession, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.WorkSession, error) {
		all := lists.NonNil(t.WorkSessions().All())
		slices.SortStableFunc(all, func(a, b todo.WorkSession) int { return b.StartedAt.Compare(a.StartedAt) })
		return all, nil
	})
}
