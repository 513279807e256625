package api

import (
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Close is a request to close issues.
type Close struct {
	Move
	// Outcome says how it turned out, for later readers.
	Outcome string
	// Tag defaults to done, which for an issue in review is an approval.
	Tag todo.OutcomeTag
}

// Fields are the parts of an issue that people set. One that is nil is left as it
// is, or takes its default; one that points at a zero value is emptied.
type Fields struct {
	Title       *string
	Description *string
	Acceptance  *string
	Goal        *string
	Sprint      *string
	Type        *todo.Type
	Priority    *todo.Priority
	Points      *int
	Minor       *bool
	Labels      *[]string
	Parent      *string
	DependsOn   *[]string
	// Touches are the files that the work will change, as paths or globs.
	Touches *[]string
	// Blocks are the issues that wait for this one.
	Blocks     *[]string
	DeferUntil *todo.Date
	Due        *todo.Date
}

// Tree is an issue with the issues below it.
type Tree struct {
	Brief
	DependsOn []todo.ID `json:"depends_on,omitempty"`
	Children  []Tree    `json:"children"`
}

// Epic is an epic and how far its work has come.
type Epic struct {
	todo.Issue
	Progress Progress `json:"progress"`
}

// Progress counts the issues at any depth below an epic, other epics aside.
type Progress struct {
	Total        int `json:"total"`
	Closed       int `json:"closed"`
	Points       int `json:"points"`
	PointsClosed int `json:"points_closed"`
	// ToLand counts those of the closed that are approved and have yet to land.
	ToLand int `json:"to_land"`
}

// Move names the issues of a change of status, and gives its reason.
type Move struct {
	// Issues change all together or not at all. None means the caller's focus.
	Issues []string
	Reason string
	// Take acts on an issue that another live session holds. It needs a Reason,
	// which is recorded, and which that session is told.
	Take bool
}

// Filter chooses issues. The zero value is every issue that is not closed,
// deferred or deleted, most urgent first. Within a list any value will do, but
// an issue must have all the Labels.
type Filter struct {
	Statuses   []todo.Status
	Types      []todo.Type
	Priorities []todo.Priority
	Labels     []string
	IDs        []string
	Parent     string
	// Epic chooses the descendants of an issue. Here and in Parent, "." is the focus.
	Epic        string
	Implementer session.ID
	Reviewer    session.ID
	// Mine chooses what the caller holds, and Reviewable what it may approve.
	Mine, Reviewable bool
	// All adds the closed and the deferred. Deleted chooses only the deleted.
	All, Deleted bool
	// Schedule chooses by due or deferred date.
	Schedule Schedule
	// Query is a further condition. Set All too for it to see every issue.
	// A query on the closing time implies All.
	Query *query.Query
	// Text is words that must all occur in the issue, as in a [Search].
	Text string

	// Order overrides the query's own. Reverse turns the whole list round.
	Order   query.Order
	Reverse bool
	// Limit is the most issues to return, or 0 for no limit.
	Limit int
}

// Schedule is where an issue stands against the calendar.
type Schedule string

// The schedules.
const (
	// Deferred issues are put off beyond today.
	Deferred Schedule = "deferred"
	// Surfacing issues were deferred, and their day has come.
	Surfacing Schedule = "surfacing"
	Overdue   Schedule = "overdue"
	// DueSoon issues are due within three days.
	DueSoon Schedule = "due-soon"
)

// Listing is the start of a list of issues.
type Listing struct {
	Issues []todo.Issue
	// Total counts the issues that matched, those past the limit included.
	Total int
}

// Search is a request to find text, in closed issues as well as open ones.
type Search struct {
	// Text is words that must all occur somewhere in an issue.
	Text       string
	Statuses   []todo.Status
	Types      []todo.Type
	Priorities []todo.Priority
	Labels     []string
	// EntryTypes confines the search to timeline entries of these types.
	EntryTypes []journal.Type
	// Limit is the most hits to return, or 0 for no limit.
	Limit int
}

// Hit is an issue that a search found. Its JSON keys are capitalised, as Sidecar
// expects.
type Hit struct {
	Issue todo.Issue `json:"Issue"`
	// Score depends on this issue alone, so it compares across projects.
	Score int `json:"Score"`
	// MatchField and Snippet show the text that matched best.
	MatchField query.Part `json:"MatchField"`
	Snippet    string     `json:"Snippet"`
	// EntryID and EntryType are set if that text is in the timeline.
	EntryID   journal.EntryID `json:"EntryID,omitempty"`
	EntryType journal.Type    `json:"EntryType,omitempty"`
	// Project is the root of its project, in a search of several.
	Project string `json:"Project,omitempty"`
}

// Hits are the best answers to a search.
type Hits struct {
	Best []Hit
	// More says that the limit left some out.
	More bool
}

// Detail is all that is stored about one issue.
type Detail struct {
	todo.Issue
	// Holder is nil while nobody holds the issue.
	Holder *SessionInfo `json:"holder,omitempty"`
	// Timeline is every entry, oldest first. The next four are views of it.
	Timeline      []journal.Entry `json:"-"`
	Logs          []journal.Entry `json:"logs"`
	Handoff       *HandoffRecord  `json:"handoff,omitempty"`
	Comments      []CommentRecord `json:"comments"`
	ReviewHistory []VerdictRecord `json:"review_history"`
	Files         []todo.Link     `json:"files"`
	Dependencies  []Brief         `json:"dependencies"`
	Dependents    []Brief         `json:"dependents"`
	Children      []Brief         `json:"children"`
	// ImplementerSessions may not approve the issue, and nor may their actors.
	ImplementerSessions []session.ID `json:"implementers"`
}

// Brief is enough of an issue to mention it.
type Brief struct {
	ID       todo.ID       `json:"id"`
	Title    string        `json:"title"`
	Status   todo.Status   `json:"status"`
	Type     todo.Type     `json:"type"`
	Priority todo.Priority `json:"priority"`
	Landing  todo.Landing  `json:"landing,omitempty"`
}

// HandoffRecord is a handoff, with who left it and in what state.
type HandoffRecord struct {
	ID        journal.EntryID  `json:"id"`
	Issue     todo.ID          `json:"issue_id"`
	At        time.Time        `json:"timestamp"`
	Session   session.ID       `json:"session"`
	Note      string           `json:"note,omitempty"`
	Done      []string         `json:"done"`
	Remaining []string         `json:"remaining"`
	Decisions []string         `json:"decisions"`
	Uncertain []string         `json:"uncertain"`
	Git       journal.Snapshot `json:"git,omitzero"`
}

// CommentRecord is one comment.
type CommentRecord struct {
	ID      journal.EntryID `json:"id"`
	Issue   todo.ID         `json:"issue_id"`
	Session session.ID      `json:"session_id"`
	Text    string          `json:"text"`
	At      time.Time       `json:"created_at"`
}

// VerdictRecord is one approval or rejection.
type VerdictRecord struct {
	ID           journal.EntryID     `json:"id"`
	Decision     review.Decision     `json:"decision"`
	Summary      string              `json:"summary"`
	Reviewer     session.ID          `json:"reviewer_session"`
	RequestedBy  session.ID          `json:"requested_by"`
	Independence review.Independence `json:"independence"`
	Commit       string              `json:"commit"`
	// Superseded marks a verdict that a later submission or a reopening outdated.
	Superseded bool      `json:"superseded"`
	At         time.Time `json:"created_at"`
}

// IdleIssue is an unfinished issue, and when anything last happened to it.
type IdleIssue struct {
	Brief
	ActiveAt time.Time `json:"last_activity"`
	Days     int       `json:"idle_days"`
}

// Stats sums up a project's whole history. Deleted issues are left out.
type Stats struct {
	Total      int                   `json:"total"`
	ByStatus   map[todo.Status]int   `json:"by_status"`
	ByType     map[todo.Type]int     `json:"by_type"`
	ByPriority map[todo.Priority]int `json:"by_priority"`
	// ToLand counts those of the closed that are approved and have yet to land.
	ToLand int `json:"to_land"`
	Flow
	// ByAgent credits each submission, and all that follows from it, to the kind
	// of agent that did the work.
	ByAgent map[session.Kind]*Flow `json:"by_agent"`
	// ClosedPerDay covers the last two weeks, and ends with today.
	ClosedPerDay [14]int    `json:"closed_per_day"`
	Entries      EntryStats `json:"entries"`
}

// Flow is how work moves through review.
type Flow struct {
	// CycleTime runs from an issue's first start to its approval.
	CycleTime Durations `json:"cycle_time"`
	// ReviewWait runs from a submission to its verdict.
	ReviewWait Durations `json:"review_wait"`
	// Reviewed counts the issues with a verdict, and Reworked those ever rejected.
	Reviewed   int     `json:"reviewed"`
	Reworked   int     `json:"reworked"`
	ReworkRate float64 `json:"rework_rate"`
}

// Durations sums up lengths of time.
type Durations struct {
	Count         int     `json:"count"`
	MedianSeconds float64 `json:"median_seconds"`
	MeanSeconds   float64 `json:"mean_seconds"`
}

// EntryStats counts the entries of every timeline.
type EntryStats struct {
	Total    int                    `json:"total"`
	ByType   map[journal.Type]int   `json:"by_type"`
	BySource map[journal.Source]int `json:"by_source"`
	// Suggestions are the captured entries, by what became of them.
	Suggestions struct {
		Pending   int `json:"pending"`
		Kept      int `json:"kept"`
		Dismissed int `json:"dismissed"`
	} `json:"suggestions"`
}

// Update is a request to change issues.
type Update struct {
	Move
	Fields
	// Append adds the description and acceptance criteria to what is there.
	Append bool
	// Erase lets an empty text replace a full one. Without it that is refused,
	// since it is usually a slip of the shell's quoting.
	Erase bool
	// Status makes whichever move leads there, under that move's own rules.
	Status  todo.Status
	Comment string
}
