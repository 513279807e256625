package coord

import (
	"github.com/tandem/tandem/coord/api"
)

// Result is what a write did to one issue.
type Result = api.Result

// Revision is a commit, and the branch it was on.
type Revision = api.Revision

// Action is what was done, in the past tense.
type Action = api.Action

// The actions on an issue.
const (
	Created         = api.Created
	Updated         = api.Updated
	Deleted         = api.Deleted
	Restored        = api.Restored
	Started         = api.Started
	Unstarted       = api.Unstarted
	Focused         = api.Focused
	Blocked         = api.Blocked
	Unblocked       = api.Unblocked
	ReviewRequested = api.ReviewRequested
	Approved        = api.Approved
	Rejected        = api.Rejected
	Closed          = api.Closed
	Reopened        = api.Reopened
)
