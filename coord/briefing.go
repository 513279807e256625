package coord

import (
	"context"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Briefing is what an agent reads first. Its lists are cut short, so that it is
// as small for a huge backlog as for a modest one.
type Briefing struct {
	Me SessionInfo
	// Focus is nil when there is none. It may be an issue that waits to be taken over.
	Focus *Assignment
	// Rework was rejected; InProgress and Submitted are the caller's other issues.
	Rework, InProgress, Submitted Section[Assignment]
	Reviewable, ToLand, Ready     Section[todo.Issue]
	Blocked                       Section[WaitingIssue]
	// InReview counts every issue in review.
	InReview    int
	WorkSession *todo.WorkSession
}

// Section is the first few of a list.
type Section[T any] struct {
	Items []T
	Total int
}

const sectionSize = 5

// add counts an item, and makes it only if there is room.
func (s *Section[T]) add(item func() T) {
	if s.Total++; len(s.Items) < sectionSize {
		s.Items = append(s.Items, item())
	}
}

// Assignment is an issue, with where its work stopped.
type Assignment struct {
	todo.Issue
	Handoff *HandoffRecord `json:"handoff,omitempty"`
	// Rejection is the reviewer's reason, while the issue is rework.
	Rejection string `json:"rejection,omitempty"`
	// Offered marks another session's issue that the caller takes over by working on it.
	Offered bool `json:"offered,omitempty"`
}

// WaitingIssue is an issue that cannot go on, and the unfinished work it depends on.
type WaitingIssue struct {
	Issue     todo.Issue `json:"issue"`
	DependsOn []todo.ID  `json:"depends_on"`
}

// Brief returns the caller's briefing. With newSession it first starts a
// successor to the caller's session.
func (s Sessions) Brief(ctx context.Context, newSession bool) (Briefing, error) {
	if !newSession {
		return announce(ctx, s.p, (*txn).brief)
	}
	return write(ctx, s.p, "session", func(t *txn) (Briefing, error) {
		t.renew()
		return t.brief()
	})
}

func (t *txn) brief() (Briefing, error) {
	b := Briefing{Me: t.sessionInfo(t.me)}
	if issue, ok := t.focus(); ok {
		b.Focus = new(t.assignment(&issue))
	}
	if work, ok := t.WorkSessions().Active(t.me.Line); ok {
		b.WorkSession = &work
	}
	backlog := t.backlog()
	busy := selectIssues(backlog.issues, func(i *todo.Issue) bool { return i.Status != todo.Open && i.Status != todo.Closed })
	for i := range busy {
		t.file(&b, &busy[i])
	}
	for _, issue := range selectIssues(backlog.issues, func(i *todo.Issue) bool { return i.Landing == todo.AwaitsLanding }) {
		b.ToLand.add(func() todo.Issue { return issue })
	}
	for n, issue := range backlog.inOrder() {
		if t.holds(issue) || !t.available(issue) {
			continue
		}
		if b.Ready.add(func() todo.Issue { return *issue }); b.Ready.Total == sectionSize {
			b.Ready.Total += backlog.ready - 1 - n
			break
		}
	}
	return b, nil
}

// file puts an issue that is neither open nor closed in its sections.
func (t *txn) file(b *Briefing, issue *todo.Issue) {
	assignment := func() Assignment { return t.assignment(issue) }
	switch {
	case issue.Status == todo.InReview:
		if b.InReview++; t.mayApprove(issue) {
			b.Reviewable.add(func() todo.Issue { return *issue })
		} else if t.holds(issue) {
			b.Submitted.add(assignment)
		}
	case issue.Status == todo.Blocked:
		b.Blocked.add(func() WaitingIssue { return WaitingIssue{*issue, listOf(t.unmet(issue))} })
		if t.holds(issue) {
			b.InProgress.add(assignment)
		}
	case t.holds(issue) && issue.Rework:
		b.Rework.add(assignment)
	case t.holds(issue):
		b.InProgress.add(assignment)
	}
}

func (t *txn) assignment(issue *todo.Issue) Assignment {
	a := Assignment{Issue: *issue, Offered: t.passesToMe(issue)}
	timeline := t.Entries().Of(issue.ID)
	if last, ok := journal.LastHandoff(timeline); ok {
		a.Handoff = HandoffOf(last)
	}
	for _, entry := range timeline {
		if issue.Rework && entry.Verdict.Decision == review.Rejected {
			a.Rejection = entry.Text
		}
	}
	return a
}
