// Package journal holds an issue's timeline: typed entries that say what was
// done and why. It is pure: it is handed facts and the time.
package journal

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Entry is one statement in an issue's timeline.
type Entry struct {
	ID    EntryID `json:"id"`
	Issue todo.ID `json:"issue_id"`
	Type  Type    `json:"type"`
	Text  string  `json:"message"`

	Session     session.ID         `json:"session"`
	Agent       session.Kind       `json:"agent,omitempty"`
	At          time.Time          `json:"timestamp"`
	Source      Source             `json:"source,omitempty"`
	WorkSession todo.WorkSessionID `json:"work_session_id,omitempty"`
	// Origin is the entry's id in the tool or transcript that it came from. A second
	// import or capture finds it by that, and so does not add it again.
	Origin string `json:"origin,omitempty"`

	// Suggested marks a captured entry that nobody has confirmed.
	Suggested  bool    `json:"suggested,omitempty"`
	Dismissed  bool    `json:"dismissed,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`

	// Open marks a question or a blocker that still waits for someone.
	Open bool `json:"open,omitempty"`
	// News marks an entry that the issue's holder is to be told of, such as another's comment.
	News bool `json:"news,omitempty"`
	// Answers is the one question that an answer is to. Without it, the answer is to all that was open.
	Answers EntryID `json:"answers,omitempty"`
	// Missed is the news that had not reached the holder when this submission was made.
	Missed []EntryID `json:"missed_news,omitempty"`

	Corrects   EntryID `json:"corrects,omitempty"`
	Supersedes EntryID `json:"supersedes,omitempty"`
	// ReplacedBy is the entry that corrected or superseded this one.
	ReplacedBy EntryID `json:"replaced_by,omitempty"`
	// To is where a redirect points.
	To todo.ID `json:"to,omitempty"`
	// StaleHolder is the session that lost the issue here, because it was stale.
	StaleHolder session.ID `json:"stale_holder,omitempty"`

	Handoff Handoff        `json:"handoff,omitzero"`
	Verdict review.Verdict `json:"verdict,omitzero"`
	Git     Snapshot       `json:"git,omitzero"`
}

// Stands reports whether the entry still holds: nobody has corrected, superseded or
// dismissed it. One that does not stays in the history, but packs and searches leave
// it out.
func (e *Entry) Stands() bool { return e.ReplacedBy == "" && !e.Dismissed }

// Words is all that the entry says, a handoff's items included.
func (e *Entry) Words() string {
	items := e.Handoff.Items()
	if len(items) == 0 {
		return e.Text
	}
	return strings.TrimSpace(e.Text + "\n" + strings.Join(items, "\n"))
}

// Snapshot is the state of a worktree when an entry was made.
type Snapshot struct {
	Branch string   `json:"branch,omitempty"`
	Commit string   `json:"commit,omitempty"`
	Dirty  []string `json:"dirty_files,omitempty"`
}

// EntryID names an entry by its issue and its place in the timeline, from 1:
// the third of td-a1b2c3 is ev-a1b2c3-3.
type EntryID string

// NewEntryID names the nth entry of an issue.
func NewEntryID(issue todo.ID, n int) EntryID {
	return EntryID("ev-" + issue.Digits() + "-" + strconv.Itoa(n))
}

// Split is the inverse of [NewEntryID]. For any other text n is 0.
func (id EntryID) Split() (issue todo.ID, n int) {
	rest, prefixed := strings.CutPrefix(string(id), "ev-")
	digits, place, _ := strings.Cut(rest, "-")
	issue, hex := todo.ParseID(digits)
	n, err := strconv.Atoi(place)
	if !prefixed || !hex || err != nil || n < 1 {
		return "", 0
	}
	return issue, n
}

// Source is the route by which an entry came.
type Source string

// The sources.
const (
	FromCLI      Source = "cli"
	FromMCP      Source = "mcp"
	FromHook     Source = "hook"
	FromMonitor  Source = "monitor"
	FromImport   Source = "import"
	FromBackfill Source = "backfill"
	FromDream    Source = "dream"
)

// Sentence is the entry as a line of its timeline. The record of a command says
// what was done, and then any reason given.
func (e *Entry) Sentence() string {
	var did string
	switch e.Type {
	case Opened:
		did = "Opened"
	case Started:
		did = "Started work"
	case Released:
		did = "Reverted to open"
	case Unblocked:
		did = "Unblocked"
	case Submitted:
		did = "Submitted for review"
	case Closed:
		did = "Closed"
	case Reopened:
		did = "Reopened"
	case Reviewed:
		did = "Rejected"
		if e.Verdict.Decision == review.Approved {
			did = "Approved"
		}
	case Blocker:
		return cmp.Or(e.Text, "Blocked")
	default:
		return e.Words()
	}
	if e.Text == "" {
		return did
	}
	return did + ": " + e.Text
}

// Captured reports whether auto-capture made the entry. That stays true after someone
// has confirmed or dismissed it.
func (e *Entry) Captured() bool { return e.Suggested || e.Confidence > 0 }
