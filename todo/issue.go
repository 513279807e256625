// Package todo holds issues and the rules about them: which moves a status allows,
// what each move does, who may take an issue, and in what order issues are handed out.
//
// The rules are pure: they are handed their facts and the time. Only [NewID] draws
// random numbers.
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
	// Rework is set from when the work is sent back until it is submitted again.
	Rework     bool       `json:"rework,omitempty"`
	Outcome    string     `json:"outcome,omitempty"`
	OutcomeTag OutcomeTag `json:"outcome_tag,omitempty"`
	Landing    Landing    `json:"landing,omitempty"`
	// PullRequest is the URL of the pull request through which the work lands.
	PullRequest string `json:"pull_request,omitempty"`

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
	// It is stored, but left out of JSON because it is too long to print with every issue.
	Implementers []review.Party `json:"-"`
	// Entries counts the timeline's entries, and LastEntryAt is the time of the latest.
	// The store keeps both up to date.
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

// Approved reports whether the issue is closed as done.
func (i *Issue) Approved() bool { return i.Status == Closed && i.OutcomeTag == Done }

// Settled reports whether the issue is deleted, or is closed with nothing left to
// land. What depends on it may then start. An approval alone is not enough, because
// until the code lands, other worktrees do not have it.
func (i *Issue) Settled() bool {
	if i.Deleted() {
		return true
	}
	return i.Status == Closed && i.Landing != AwaitsLanding
}

// HeldByOther reports whether a session other than the given one holds the issue.
// A person who submits such an issue on its holder's behalf does not become an implementer.
func (i *Issue) HeldByOther(than session.ID) bool { return i.Claim.Held() && i.Claim.Session != than }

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
	party := review.PartyOf(s)
	if !slices.Contains(i.Implementers, party) {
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

// Words is the issue's own text, one field a line. It leaves out the timeline.
func (i *Issue) Words() string {
	fields := []string{i.Title, i.Goal, i.Description, i.Acceptance, i.Outcome}
	return strings.Join(append(fields, i.External...), "\n")
}
