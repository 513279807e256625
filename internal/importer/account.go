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

// Count says what became of the records of one kind. The other three add up to Read.
type Count struct {
	Kind     Kind `json:"kind"`
	Read     int  `json:"read"`
	Imported int  `json:"imported"`
	// Present were in the store already.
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

// ledger gathers an account.
type ledger struct {
	counts            map[Kind]*Count
	skipped, adjusted map[string][]string
}

func newLedger() *ledger {
	return &ledger{counts: map[Kind]*Count{}, skipped: map[string][]string{}, adjusted: map[string][]string{}}
}

func (l *ledger) clone() *ledger {
	clone := &ledger{counts: map[Kind]*Count{}, skipped: maps.Clone(l.skipped), adjusted: maps.Clone(l.adjusted)}
	for kind, count := range l.counts {
		*clone.count(kind) = *count
	}
	return clone
}

// uncounted is the kind of an entry made from a field of its issue.
const uncounted Kind = ""

func (l *ledger) count(kind Kind) *Count {
	if l.counts[kind] == nil {
		l.counts[kind] = &Count{Kind: kind}
	}
	return l.counts[kind]
}

// take counts a record as imported if it is new, and as present if not.
func (l *ledger) take(kind Kind, isNew bool) {
	if isNew {
		l.count(kind).Imported++
	} else {
		l.count(kind).Present++
	}
}

func (l *ledger) skip(kind Kind, record, reason string) { l.skipMany(kind, 1, record, reason) }

func (l *ledger) skipMany(kind Kind, n int, records, reason string) {
	l.count(kind).Skipped += n
	l.skipped[reason] = append(l.skipped[reason], records)
}

func (l *ledger) adjust(record, reason string) {
	l.adjusted[reason] = append(l.adjusted[reason], record)
}

func (l *ledger) account() Account {
	account := Account{Counts: []Count{}, Skipped: remarks(l.skipped), Adjusted: remarks(l.adjusted)}
	for _, kind := range kinds() {
		count := *l.count(kind)
		if count.Read = count.Imported + count.Present + count.Skipped; count.Read > 0 {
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
