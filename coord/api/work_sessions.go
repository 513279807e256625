package api

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// WorkResult is a work session after a change, and what that did to its issues.
type WorkResult struct {
	WorkSession todo.WorkSession `json:"work_session"`
	// Issues are the ones concerned, and Results the changes to their status.
	Issues  []todo.ID `json:"issues"`
	Results []Result  `json:"results"`
}

// WorkHandoff is a request to hand off every issue of a work session.
type WorkHandoff struct {
	// With no items and no note, each issue's handoff is made from its entries
	// of this work session.
	journal.Handoff
	Note string
	// Continue leaves the work session under way. Review submits the issues too.
	Continue, Review bool
}

// WorkDetail is a work session, its issues, and what was recorded during it.
type WorkDetail struct {
	// WorkSession is nil if the caller's own was asked for, and it has none.
	WorkSession *todo.WorkSession `json:"work_session"`
	Issues      []todo.ID         `json:"issues"`
	Briefs      []Brief           `json:"issue_details"`
	Entries     []journal.Entry   `json:"logs"`
}
