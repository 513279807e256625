package api

import (
	"time"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Event is a statement that may also correct an earlier entry, or close or reopen its issue.
type Event struct {
	// Statement's Issue defaults to that of the entry corrected or superseded.
	Statement
	// Corrects and Supersedes name an entry, which then leaves packs, searches and
	// pull request text. Only Supersedes may name one of another issue.
	Corrects, Supersedes string
	// To is the issue that a redirect sends readers on to.
	To string
	// Alternatives are what a decision chose among.
	Alternatives []Alternative
}

// Alternative is one option that was weighed. Each is recorded as an entry of its
// own: a decision if it was chosen, and otherwise a rejection.
type Alternative struct {
	Option    string `json:"option"`
	Chosen    bool   `json:"chosen,omitempty"`
	Rationale string `json:"rationale,omitempty"`
}

// RenderedPack is a pack, rendered as Markdown.
type RenderedPack struct {
	Issue todo.ID      `json:"task_id"`
	Mode  journal.Mode `json:"mode"`
	Text  string       `json:"text"`
	// Entries counts the timeline that the pack was drawn from.
	Entries int `json:"entries"`
}

// IssueContext is all that a fresh agent needs to carry an issue on.
type IssueContext struct {
	Detail
	Related []journal.Relative  `json:"related"`
	Code    journal.CodeChanges `json:"git,omitzero"`
	// Text is the gist of it all, as Markdown.
	Text string `json:"text"`
}

// PullRequest describes an issue's work for a pull request, as Markdown.
type PullRequest struct {
	Issue todo.ID `json:"id"`
	Title string  `json:"title"`
	Text  string  `json:"text"`
}

// IssueArtifacts is what an issue names.
type IssueArtifacts struct {
	Issue     todo.ID            `json:"id"`
	Artifacts journal.Artifacts  `json:"artifacts"`
	Related   []journal.Relative `json:"related"`
}

// Reasons are the journal entries that td why or td rejected found, newest first. For td why, the
// entries that name the file come before those that only belong to an issue about it.
type Reasons struct {
	Best []journal.Reason
	// More says that the limit left some out.
	More bool
}

// Topic is what to look for among the rejected approaches of all issues, as in "td rejected mutex".
type Topic struct {
	// Text is words that must all occur in one entry.
	Text string
	// Since leaves out what is older. Limit is no limit if 0.
	Since time.Time
	Limit int
}

// Redaction asks for an entry's words to be removed.
type Redaction struct {
	Event string
	// Secret is a text to remove wherever it stands, for one that does not look like a key.
	Secret string
	Reason string
	// DryRun works out what would change, and changes nothing.
	DryRun bool
}

// RedactionReport says what a redaction did or, in a dry run, would do.
type RedactionReport struct {
	// Record is the entry that records the redaction. A dry run has none.
	Record  journal.Entry `json:"record,omitzero"`
	Changed []StorePlace  `json:"changed"`
	// Left is where some of the entry's words remain: they were not surely secret, or are part of a name in use.
	Left []StorePlace `json:"left"`
}

// StorePlace is a field of a stored record, in any of its versions, or else a file of the store.
type StorePlace struct {
	Table string `json:"table,omitempty"`
	Key   string `json:"key,omitempty"`
	Field string `json:"field,omitempty"`
	File  string `json:"file,omitempty"`
}

func (p StorePlace) String() string { return store.Place(p).String() }

// HandoffCheck says whether the caller may stop without leaving work unexplained.
type HandoffCheck struct {
	Session     session.ID         `json:"session"`
	Needed      bool               `json:"needs_handoff"`
	Focus       todo.ID            `json:"focused_issue"`
	WorkSession todo.WorkSessionID `json:"active_work_session"`
	// InProgress is what the caller has in progress, and Due those of them that
	// have been worked on since their last handoff.
	InProgress      []todo.ID `json:"in_progress_issues"`
	InProgressCount int       `json:"in_progress_count"`
	Due             []Brief   `json:"due"`
}

// HandoffOf presents an entry of type handoff.
func HandoffOf(e journal.Entry) *HandoffRecord {
	h := e.Handoff
	return &HandoffRecord{
		e.ID, e.Issue, e.At, e.Session, e.Text,
		lists.NonNil(h.Done), lists.NonNil(h.Remaining), lists.NonNil(h.Decisions), lists.NonNil(h.Uncertain), e.Git,
	}
}

// Statement is something to put in an issue's timeline.
type Statement struct {
	// Issue defaults to the caller's focus.
	Issue string
	// Type defaults to progress.
	Type journal.Type
	Text string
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
