package worksessions

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/sys/randomid"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

const idPrefix = "ws-"

// Start begins a work session. The caller may have one at a time, and to start the same one again changes nothing.
func Start(ctx context.Context, p *engine.Project, name string) (api.WorkResult, error) {
	name = strings.TrimSpace(name)
	if name == "" {
		return api.WorkResult{}, fault.New(fault.InvalidInput, "a work session needs a name")
	}
	return engine.Write(ctx, p, "ws start", func(t *engine.Txn) (api.WorkResult, error) {
		work, underWay := t.WorkSessions().Active(t.Me.Line)
		if underWay && work.Name != name {
			refusal := fault.New(fault.Conflict, "work session %s %q is under way", work.ID, text.Clip(work.Name, 60))
			return api.WorkResult{}, refusal.WithHint("finish it with: td ws handoff, or td ws end")
		}
		head, err := t.Head(t.Me.Worktree)
		if err != nil {
			return api.WorkResult{}, err
		}
		if err := text.Check("the name", name); err != nil {
			return api.WorkResult{}, err
		}
		if !underWay {
			work = todo.WorkSession{
				ID: randomid.New(idPrefix, t.WorkSessions().Has), Name: name, Session: t.Me.Line,
				Issues: []todo.ID{}, StartedAt: t.Now, StartSHA: head.Commit,
			}
			t.WorkSessions().Put(work.ID, work)
		}
		return api.WorkResult{WorkSession: work, Issues: work.Issues, Results: []api.Result{}}, nil
	})
}

// changeActive runs a command on the caller's work session. change finds the work
// session in the result that it fills in, and what it leaves there is stored.
func changeActive(
	ctx context.Context, p *engine.Project, command string, change func(*engine.Txn, *api.WorkResult) error,
) (api.WorkResult, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) (api.WorkResult, error) {
		work, underWay := t.WorkSessions().Active(t.Me.Line)
		if !underWay {
			return api.WorkResult{}, fault.New(fault.NoActiveSession, "no work session is under way").
				WithHint("begin one with: td ws start NAME")
		}
		result := api.WorkResult{WorkSession: work, Issues: []todo.ID{}, Results: []api.Result{}}
		if err := change(t, &result); err != nil {
			return api.WorkResult{}, err
		}
		t.WorkSessions().Put(work.ID, result.WorkSession)
		return result, nil
	})
}

// Tag adds issues to the work session and, if asked to, starts them.
func Tag(ctx context.Context, p *engine.Project, refs []string, start bool) (api.WorkResult, error) {
	return changeActive(ctx, p, "ws tag", func(t *engine.Txn, result *api.WorkResult) error {
		ids, err := t.FindIssueIDs(refs)
		if err != nil {
			return err
		}
		work := &result.WorkSession
		work.Issues = lists.NonNil(lists.Distinct(slices.Concat(work.Issues, ids)))
		result.Issues = lists.NonNil(lists.Distinct(ids))
		if start {
			result.Results, err = t.EachFound(refs, t.FindIssue, startIssue)
		}
		return err
	})
}

func startIssue(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
	return issues.StartOne(t, issue, api.Start{})
}

// Untag takes issues out of the work session. Their claims stay.
func Untag(ctx context.Context, p *engine.Project, refs []string) (api.WorkResult, error) {
	return changeActive(ctx, p, "ws untag", func(t *engine.Txn, result *api.WorkResult) error {
		ids, err := t.FindIssueIDs(refs)
		if err != nil {
			return err
		}
		work := &result.WorkSession
		work.Issues = slices.DeleteFunc(work.Issues, func(id todo.ID) bool { return slices.Contains(ids, id) })
		result.Issues = ids
		return nil
	})
}

// End ends the work session with no handoff. Its issues stay as they are.
func End(ctx context.Context, p *engine.Project) (api.WorkResult, error) {
	return changeActive(ctx, p, "ws end", func(t *engine.Txn, result *api.WorkResult) error {
		result.Issues = result.WorkSession.Issues
		return markEnded(t, &result.WorkSession)
	})
}

func markEnded(t *engine.Txn, work *todo.WorkSession) error {
	head, err := t.Head(t.Me.Worktree)
	if err != nil {
		return err
	}
	work.EndedAt = t.Now
	work.EndSHA = head.Commit
	return nil
}
