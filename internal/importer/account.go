package importer

import (
	"cmp"
	"maps"
	"slices"
)

// Kind is a sort of record, named as the source would name it.
type Kind string

// The kinds, in the order in which an account lists them.
const (
	Issues       Kind = "issues"
	Parents      Kind = "parent_links"
	Dependencies Kind = "dependencies"
	Relations    Kind = "other_links"
	Events       Kind = "events"
	Logs         Kind = "logs"
	Handoffs     Kind = "handoffs"
	Comments     Kind = "comments"
	Reviews      Kind = "reviews"
	Rejections   Kind = "rejections"
	Files        Kind = "files"
	Boards       Kind = "boards"
	Positions    Kind = "board_positions"
	Notes        Kind = "notes"
	WorkSessions Kind = "work_sessions"
	Tags         Kind = "work_session_tags"
	Sessions     Kind = "sessions"
	History      Kind = "session_history"
	Snapshots    Kind = "git_snapshots"
	Other        Kind = "other_records"
)

func kinds() []Kind {
	return []Kind{
		Issues, Parents, Dependencies, Relations, Events, Logs, Handoffs, Comments, Reviews, Rejections, Files,
		Boards, Positions, Notes, WorkSessions, Tags, Sessions, History, Snapshots, Other,
	}
}

// Count says what became of the records of one kind. Imported, Present and Skipped add up to Read.
type Count struct {
	Kind     Kind `json:"kind"`
	Read     int  `json:"read"`
	Imported int  `json:"imported"`
	// Present counts those that were in the store already.
	Present int `json:"present"`
	Skipped int `json:"skipped"`
}

// Remark names the records that were treated in one way, and says why.
type Remark struct {
	Reason  string   `json:"reason"`
	Records []string `json:"records"`
}

// Account says what became of every record in a source.
type Account struct {
	Counts  []Count  `json:"counts"`
	Skipped []Remark `json:"skipped"`
	// Adjusted records were imported, but not quite as they were written.
	Adjusted []Remark `json:"adjusted"`
}

// tally counts what becomes of each record, and notes the reasons. An [Account] is made from it.
type tally struct {
	counts            map[Kind]*Count
	skipped, adjusted map[string][]string
}

func newTally() *tally {
	return &tally{counts: map[Kind]*Count{}, skipped: map[string][]string{}, adjusted: map[string][]string{}}
}

// clone lets each plan start from what reading counted, since a transaction may plan more than once.
func (t *tally) clone() *tally {
	clone := &tally{counts: map[Kind]*Count{}, skipped: maps.Clone(t.skipped), adjusted: maps.Clone(t.adjusted)}
	for kind, count := range t.counts {
		*clone.count(kind) = *count
	}
	return clone
}

// uncounted is the kind of something that is no record of its own in the source, such as an entry that was made from
// a field of its issue. An account leaves it out.
const uncounted Kind = ""

func (t *tally) count(kind Kind) *Count {
	if t.counts[kind] == nil {
		t.counts[kind] = &Count{Kind: kind}
	}
	return t.counts[kind]
}

// countKept counts a record that is not skipped: as imported if it is new, and otherwise as present.
func (t *tally) countKept(kind Kind, isNew bool) {
	if isNew {
		t.count(kind).Imported++
	} else {
		t.count(kind).Present++
	}
}

func (t *tally) skip(kind Kind, record, reason string) { t.skipMany(kind, 1, record, reason) }

func (t *tally) skipMany(kind Kind, n int, records, reason string) {
	t.count(kind).Skipped += n
	t.skipped[reason] = append(t.skipped[reason], records)
}

// adjust notes that a record was imported, but not quite as it was written.
func (t *tally) adjust(record, reason string) {
	t.adjusted[reason] = append(t.adjusted[reason], record)
}

func (t *tally) account() Account {
	account := Account{Counts: []Count{}, Skipped: remarks(t.skipped), Adjusted: remarks(t.adjusted)}
	for _, kind := range kinds() {
		count := *t.count(kind)
		count.Read = count.Imported + count.Present + count.Skipped
		if count.Read > 0 {
			account.Counts = append(account.Counts, count)
		}
	}
	return account
}

func remarks(byReason map[string][]string) []Remark {
	list := []Remark{}
	for reason, records := range byReason {
		list = append(list, Remark{Reason: reason, Records: records})
	}
	slices.SortFunc(list, func(a, b Remark) int { return cmp.Compare(a.Reason, b.Reason) })
	return list
}
