package sessions

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

const sectionSize = 5

// add counts an item, and makes it only if there is room.
func add[T any](s *api.Section[T], item func() T) {
	if s.Total++; len(s.Items) < sectionSize {
		s.Items = append(s.Items, item())
	}
}

// Brief returns the caller's briefing. With newSession it first starts a
// successor to the caller's session.
func Brief(ctx context.Context, p *engine.Project, newSession bool) (api.Briefing, error) {
	if !newSession {
		return engine.ReadAndRegister(ctx, p, BuildBriefing)
	}
	return engine.Write(ctx, p, "session", func(t *engine.Txn) (api.Briefing, error) {
		renew(t)
		return BuildBriefing(t)
	})
}

func BuildBriefing(t *engine.Txn) (api.Briefing, error) {
	b := api.Briefing{Me: t.SessionInfo(t.Me)}
	if issue, ok := t.Focus(); ok {
		b.Focus = new(assignment(t, &issue))
	}
	if work, ok := t.WorkSessions().Active(t.Me.Line); ok {
		b.WorkSession = &work
	}
	backlog := planning.ReadBacklog(t)
	busy := lists.ByUrgency(backlog.Issues, func(i *todo.Issue) bool { return i.Status != todo.Open && i.Status != todo.Closed })
	for i := range busy {
		file(t, &b, &busy[i])
	}
	for _, issue := range lists.ByUrgency(backlog.Issues, func(i *todo.Issue) bool { return i.Landing == todo.AwaitsLanding }) {
		add(&b.ToLand, func() todo.Issue { return issue })
	}
	for n, issue := range backlog.InOrder() {
		if t.Holds(issue) || !planning.Available(t, issue) {
			continue
		}
		if add(&b.Ready, func() todo.Issue { return *issue }); b.Ready.Total == sectionSize {
			b.Ready.Total += backlog.Ready - 1 - n
			break
		}
	}
	return b, nil
}

// file puts an issue that is neither open nor closed in its sections.
func file(t *engine.Txn, b *api.Briefing, issue *todo.Issue) {
	assignment := func() api.Assignment { return assignment(t, issue) }
	switch {
	case issue.Status == todo.InReview:
		if b.InReview++; submissions.MayApprove(t, issue) {
			add(&b.Reviewable, func() todo.Issue { return *issue })
		} else if t.Holds(issue) {
			add(&b.Submitted, assignment)
		}
	case issue.Status == todo.Blocked:
		add(&b.Blocked, func() api.WaitingIssue {
			return api.WaitingIssue{Issue: *issue, DependsOn: lists.NonNil(t.UnmetDependencies(issue))}
		})
		if t.Holds(issue) {
			add(&b.InProgress, assignment)
		}
	case t.Holds(issue) && issue.Rework:
		add(&b.Rework, assignment)
	case t.Holds(issue):
		add(&b.InProgress, assignment)
	}
}

func assignment(t *engine.Txn, issue *todo.Issue) api.Assignment {
	a := api.Assignment{Issue: *issue, Offered: t.PassesToMe(issue)}
	timeline := t.Entries().Of(issue.ID)
	if last, ok := journal.LastHandoff(timeline); ok {
		a.Handoff = api.HandoffOf(last)
	}
	for _, entry := range timeline {
		if issue.Rework && entry.Verdict.Decision == review.Rejected {
			a.Rejection = entry.Text
		}
	}
	return a
}
