package api

import "time"

// TeamAddress names a team's database, and a project in it.
type TeamAddress struct {
	// URL is as libpq takes it. It may be empty in a clone that is in a team, and then means that team's.
	URL string
	// Project tells the project from others in the database. The default comes from the repository's first commit.
	Project string
}

// Team is a clone's team. Apart from Member, all is empty for a clone that is alone.
type Team struct {
	Member bool `json:"member"`
	// Database is the server and the database's name, with no credentials.
	Database string `json:"database,omitempty"`
	Project  string `json:"project,omitempty"`
	// Clone is this clone's id.
	Clone string `json:"clone,omitempty"`
	// Records counts the lines of the log.
	Records int64 `json:"records,omitempty"`
	// RoundTripMS is how many milliseconds a question to the database takes.
	RoundTripMS float64     `json:"round_trip_ms,omitempty"`
	Clones      []TeamClone `json:"clones,omitempty"`
	// Unaccepted are the commands that were set in other clones, and do not run in this one.
	Unaccepted []Setting `json:"unaccepted,omitempty"`
	// SetAside is where a join has put the history that the clone had before, if it had any.
	SetAside string `json:"set_aside,omitempty"`
}

// TeamClone is one clone of a team.
type TeamClone struct {
	ID      string `json:"id"`
	Host    string `json:"host"`
	Current bool   `json:"current"`
	// SeenAt is when it last renewed a lease.
	SeenAt time.Time `json:"seen_at"`
	// Sessions are those that are alive in it.
	Sessions []SessionInfo `json:"sessions"`
}
