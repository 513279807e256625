// Package pullrequest has the rules of landing through a forge: when a pull request's branch may be replaced, which of
// the things that happen there send work back, and whose words reach an agent. It is pure.
package pullrequest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Record is what the log keeps of an issue's pull request, so that any clone can follow it.
// The zero Record is that of an issue's first. Its fields are part of the log's format.
type Record struct {
	// Earlier counts the pull requests that are over, as when it landed and was reopened.
	Earlier int `json:"earlier,omitempty"`
	// Previous is the URL of the last of those.
	Previous string `json:"previous,omitempty"`
	// URL is empty until the request is known to be open.
	URL string `json:"url,omitempty"`
	// ByCommand says that land.pr_command opened it, so that only git can tell what became of it.
	ByCommand bool `json:"by_command,omitempty"`

	// Pushed has the commits that Tandem has set the branch to. Each is noted before its push.
	Pushed []string `json:"pushed,omitempty"`
	// TakenIn has the heads that someone else pushed, and that later work built on. With any, the branch may only
	// move forward.
	TakenIn []string `json:"taken_in,omitempty"`
	// Commit and SubmittedAt name the submission that the request was last brought up to date with.
	Commit      string    `json:"commit,omitempty"`
	SubmittedAt time.Time `json:"submitted_at,omitzero"`
	// Body is the [Fingerprint] of the description that Tandem last wrote.
	Body string `json:"body,omitempty"`

	// Heard has the key of each review, comment and failed check that the implementer has been given.
	Heard []string `json:"heard,omitempty"`
	// Closed says that the implementer has been told that the request was closed.
	Closed bool `json:"closed,omitempty"`
}

// Branch names the request's branch on the remote. The name is how a request is found again after a kill,
// so it follows from the record alone, and no two requests share one.
func (r Record) Branch(id todo.ID) string {
	if r.Earlier == 0 {
		return "td/" + string(id)
	}
	return fmt.Sprintf("td/%s-%d", id, r.Earlier+1)
}

// Next is the record of the request that would follow this one.
func (r Record) Next() Record {
	return Record{Earlier: r.Earlier + 1, Previous: cmp.Or(r.URL, r.Previous)}
}

// Offers reports whether the request is up to date with a submission. The same commit, submitted again, is a new
// submission: a request that was closed has to be opened again for it.
func (r Record) Offers(s review.Submission) bool {
	return r.URL != "" && r.Commit == s.Commit && r.SubmittedAt.Equal(s.At)
}

// IsOthers reports whether a commit at the head of the request is one that Tandem did not put there.
func (r Record) IsOthers(head string) bool {
	return head != "" && head != r.Commit && !slices.Contains(r.Pushed, head)
}

// IsOutdated reports whether a head is one that Tandem has replaced. A forge shows that for a moment after a push.
func (r Record) IsOutdated(head string) bool {
	return head != r.Commit && slices.Contains(r.Pushed, head)
}

// isMendedSince reports whether the request has had later work of Tandem's than a head, whoever pushed that.
func (r Record) isMendedSince(head string) bool {
	return r.IsOutdated(head) || (head != r.Commit && slices.Contains(r.TakenIn, head))
}

// Fingerprint stands for some texts. It ignores what a forge does to white space.
func Fingerprint(texts ...string) string {
	words := strings.Fields(strings.Join(texts, " \x00 "))
	sum := sha256.Sum256([]byte(strings.Join(words, " ")))
	return fmt.Sprintf("%x", sum[:8])
}
