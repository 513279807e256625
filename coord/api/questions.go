package api

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Remark is an entry that was meant for someone to read, with its author named.
type Remark struct {
	ID      journal.EntryID `json:"entry_id"`
	Issue   todo.ID         `json:"issue_id"`
	Type    journal.Type    `json:"type"`
	Text    string          `json:"text"`
	Session session.ID      `json:"session"`
	// Author is for people to read, as in: codex "parser" (ses_1a2b3c).
	Author string    `json:"author"`
	At     time.Time `json:"at"`
	// InReplyTo is the text of the question that an answer is to, if there was a choice.
	InReplyTo string `json:"in_reply_to,omitempty"`
}

// String is the remark as a sentence, with its whole text.
func (r Remark) String() string {
	switch r.Type {
	case journal.Comment:
		return fmt.Sprintf("%s commented on %s: %s", r.Author, r.Issue, r.Text)
	case journal.Question:
		return fmt.Sprintf("%s asked about %s: %s", r.Author, r.Issue, r.Text)
	case journal.Answer:
		answer := fmt.Sprintf("%s answered on %s: %s", r.Author, r.Issue, r.Text)
		if r.InReplyTo != "" {
			answer += "\nThe question was: " + r.InReplyTo
		}
		return answer
	case journal.Reviewed:
		return fmt.Sprintf("%s reviewed %s. %s", r.Author, r.Issue, r.Text)
	default:
		return fmt.Sprintf("%s, on %s, %s", r.Author, r.Issue, r.Text)
	}
}

// Question is a question or a blocker, and what became of it.
type Question struct {
	Remark
	// Title is the issue's.
	Title string `json:"title"`
	Open  bool   `json:"open"`
	// Answer is nil while it is open, and also if it ended without one, as when the issue was closed.
	Answer *Remark `json:"answer,omitempty"`
}

// Answered is an answer, and what it did.
type Answered struct {
	Answer    Remark     `json:"answer"`
	Questions []Question `json:"questions"`
	// StillOpen are the issue's other questions and blockers that wait for someone.
	StillOpen []Question `json:"still_open,omitempty"`
	// Status is the issue's, afterwards. Unblocked says that the answer changed it.
	Status    todo.Status `json:"status"`
	Unblocked bool        `json:"unblocked,omitempty"`
	// Repeated says that the same answer had been given already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
}
