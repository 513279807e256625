package api

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Digest is what happened in a period. Each list is oldest first, and has each issue as it is at the period's end.
type Digest struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Asked are the questions and blockers, answered or not.
	Asked []Question `json:"asked"`
	// Died are the issues whose agents ended without a handoff.
	Died []Holding `json:"died"`
	// CameBack are the rejections, the landings that failed, and the issues that were reopened.
	CameBack []DigestItem `json:"came_back"`
	// ToReview were submitted, and still wait for a verdict.
	ToReview []DigestItem `json:"to_review"`
	Landed   []DigestItem `json:"landed"`
	// ToLand were approved and have yet to land. Closed had nothing to land, or were given up.
	ToLand  []DigestItem `json:"to_land"`
	Closed  []DigestItem `json:"closed"`
	Decided []DigestItem `json:"decided"`
	Filed   []DigestItem `json:"filed"`
}

// DigestItem is one thing that happened to an issue.
type DigestItem struct {
	Brief
	// Text is the reason, the decision or the outcome, if there is one.
	Text    string     `json:"text,omitempty"`
	Session session.ID `json:"session"`
	// Author is for people to read.
	Author string    `json:"author"`
	At     time.Time `json:"at"`
}

// Holding is an issue, and the session that holds it or held it.
type Holding struct {
	Brief
	Session session.ID `json:"session"`
	// Holder is for people to read.
	Holder       string    `json:"holder"`
	LastActivity time.Time `json:"last_activity"`
	// HandedOff says that the holder has stopped, and left a handoff for whoever is next.
	HandedOff bool `json:"handed_off,omitempty"`
}
