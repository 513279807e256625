// Package todo holds issues: their fields, their lifecycle, who holds them and
// how they depend on each other. It is pure: it is handed facts and the time.
package todo

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// Issue is one piece of work. What happened to it, and why, is in its timeline
// of journal entries.
type Issue struct {
	ID          ID       `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Status      Status   `json:"status"`
	Type        Type     `json:"type"`
	Priority    Priority `json:"priority"`
	Points      int      `json:"points"`
	Labels      []string `json:"labels,omitempty"`
	Parent      ID       `json:"parent_id,omitempty"`
	Acceptance  string   `json:"acceptance,omitempty"`
	Goal        string   `json:"goal,omitempty"`
	Sprint      string   `json:"sprint,omitempty"`
	// Minor is a note for reviewers. It skips no review.
	Minor     bool `json:"minor"`
	DependsOn []ID `json:"depends_on,omitempty"`
	// Touches are patterns of the files that the work is expected to change.
	Touches []string `json:"touches,omitempty"`
	// External are references to other systems, such as a ticket or a URL.
	External []string `json:"external,omitempty"`
	// Aliases are the ids that the issue had in the tool it was imported from.
	Aliases []string `json:"aliases,omitempty"`
	// RedirectTo is the issue that readers should go on to.
	RedirectTo ID `json:"redirect_to,omitempty"`
	// AutoOpened marks an issue made from a prompt, which is never handed out.
	AutoOpened bool `json:"auto_opened,omitempty"`

	DeferUntil Date `json:"defer_until,omitempty"`
	DeferCount int  `json:"defer_count"`
	Due        Date `json:"due_date,omitempty"`

	// Claim is the zero value while nobody holds the issue.
	Claim Claim `json:"claim,omitzero"`
	// Workspace is the worktree that the issue is linked to.
	Workspace  session.Worktree  `json:"workspace,omitempty"`
	Submission review.Submission `json:"submission,omitzero"`
	// Rework is set from a rejection until the next submission.
	Rework     bool       `json:"rework,omitempty"`
	Outcome    string     `json:"outcome,omitempty"`
	OutcomeTag OutcomeTag `json:"outcome_tag,omitempty"`
	Landing    Landing    `json:"landing,omitempty"`

	// Implementer is the latest of the implementers.
	Implementer   session.ID `json:"implementer_session"`
	Creator       session.ID `json:"creator_session"`
	Reviewer      session.ID `json:"reviewer_session"`
	RequestedBy   session.ID `json:"review_requested_by_session,omitempty"`
	ClosedBy      session.ID `json:"closed_by_session,omitempty"`
	CreatedBranch string     `json:"created_branch,omitempty"`

	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
	ReviewedAt time.Time `json:"reviewed_at,omitzero"`
	ClosedAt   time.Time `json:"closed_at,omitzero"`
	DeletedAt  time.Time `json:"deleted_at,omitzero"`

	// Implementers is everyone who may not approve the issue. It only grows.
	// It is stored, but too long to print with every issue.
	Implementers []review.Party `json:"-"`
	// Entries and LastEntryAt follow from the timeline; the store keeps them.
	Entries     int       `json:"-"`
	LastEntryAt time.Time `json:"-"`
}

// Landing is where approved code stands. It is empty with nothing to land.
type Landing string

// An issue awaits landing from its approval until its base branch has the commit.
const (
	AwaitsLanding Landing = "waiting"
	Landed        Landing = "landed"
)

// Deleted reports whether the issue is deleted, which can be undone.
func (i *Issue) Deleted() bool { return !i.DeletedAt.IsZero() }

// Settled reports whether nothing more will come of the issue, so that what
// depends on it may start. Code that waits to land is not yet in their worktrees.
func (i *Issue) Settled() bool {
	return i.Deleted() || i.Status == Closed && i.Landing != AwaitsLanding
}

// Deferred reports whether the issue is put off beyond today.
func (i *Issue) Deferred(today Date) bool { return i.DeferUntil > today }

// Overdue reports whether the issue's due date is before today, whatever its status.
func (i *Issue) Overdue(today Date) bool { return i.Due != "" && i.Due < today }

// ActiveAt is when the issue or its timeline last changed.
func (i *Issue) ActiveAt() time.Time {
	if i.LastEntryAt.After(i.UpdatedAt) {
		return i.LastEntryAt
	}
	return i.UpdatedAt
}

// AddImplementer bars s from approving the issue, for good.
func (i *Issue) AddImplementer(s session.Session) {
	if party := review.PartyOf(s); !slices.Contains(i.Implementers, party) {
		i.Implementers = append(slices.Clip(i.Implementers), party)
	}
}

// ByUrgency orders issues by priority, and then oldest first.
func ByUrgency(a, b *Issue) int {
	if a.Priority != b.Priority {
		return cmp.Compare(a.Priority, b.Priority)
	}
	return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID))
}

// Words is all that the issue says of itself, outside its timeline.
func (i *Issue) Words() string {
	return strings.Join(append([]string{i.Title, i.Goal, i.Description, i.Acceptance, i.Outcome}, i.External...), "\n")
}
