package importer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// tdDatabase reads marcus/td's issues.db.
type tdDatabase struct {
	*Source
	// workSessionAt gives a work session's index in workSessions.
	workSessionAt map[todo.WorkSessionID]int
	positions     map[query.BoardID][]position
	sessions      map[session.ID]review.Party
	snapshots     map[*draft][]snapshot
	// otherActions counts the rows of action_log that are not rejections.
	otherActions int
}

// snapshot is a recorded state of git.
type snapshot struct {
	id, branch, commit string
	at                 time.Time
}

// position is an issue's place on a board.
type position struct {
	issue todo.ID
	rank  int64
}

// readTDDatabase reads each table with a method of its own. A table must be read after those that it refers to. The
// rows of any table that is not read are counted as skipped.
func readTDDatabase(ctx context.Context, db *database) *Source {
	t := &tdDatabase{
		Source:        newSource(TDDatabase),
		workSessionAt: map[todo.WorkSessionID]int{},
		positions:     map[query.BoardID][]position{},
		sessions:      map[session.ID]review.Party{},
		snapshots:     map[*draft][]snapshot{},
	}
	unread := slices.Clone(db.tables)
	read := func(table string, visit func(record)) {
		unread = slices.DeleteFunc(unread, func(other string) bool { return other == table })
		db.each(ctx, table, visit)
	}
	read("issues", func(r record) {
		d := t.tdIssue(r)
		t.reportUnread(d.name(), r)
		t.addWhole("a row of issues", d)
	})
	read("sessions", t.session)
	read("work_sessions", t.workSession)
	read("work_session_issues", t.tag)
	read("logs", t.log)
	read("handoffs", t.ofIssue(Handoffs, t.addTDHandoff))
	read("comments", t.ofIssue(Comments, t.comment))
	read("issue_reviews", t.ofIssue(Reviews, t.review))
	read("issue_files", t.ofIssue(Files, t.addTDFile))
	read("issue_dependencies", t.ofIssue(Dependencies, t.dependency))
	read("issue_session_history", t.ofIssue(History, t.history))
	read("board_issue_positions", t.position)
	read("boards", t.board)
	read("notes", t.note)
	read("action_log", t.action)
	read("git_snapshots", t.ofIssue(Snapshots, t.snapshot))
	for _, d := range t.drafts {
		t.finishTimeline(d)
	}
	t.skipRows("action_log", t.otherActions)
	for _, table := range unread {
		if table == "schema_info" || strings.HasPrefix(table, "sqlite_") {
			continue
		}
		rows := 0
		db.each(ctx, table, func(record) { rows++ })
		t.skipRows(table, rows)
	}
	return t.Source
}

// finishTimeline does what needs all of an issue's entries at once, which came from several tables.
func (t *tdDatabase) finishTimeline(d *draft) {
	t.shelf.fetchEntries(d)
	d.mergeVerdicts()
	d.sortEntries()
	t.identifyAuthors(d)
	for _, state := range t.snapshots[d] {
		t.placeSnapshot(d, state)
	}
	t.shelf.parkEntries(d)
}

func (t *tdDatabase) skipRows(table string, rows int) {
	if rows > 0 {
		t.skipMany(Other, rows, text.Count(rows, "row")+" of "+table,
			"td's undo history, focus and sync state mean nothing outside td")
	}
}

const missingIssue = "its issue is not in the file"

// ofIssue hands each row to visit with the issue that it belongs to.
func (t *tdDatabase) ofIssue(kind Kind, visit func(*draft, record)) func(record) {
	return func(r record) {
		if d := t.byID[tdID(r.word("issue_id"))]; d != nil {
			visit(d, r)
			t.shelf.parkEntries(d)
		} else {
			t.skip(kind, r.word("id")+" of "+r.word("issue_id"), missingIssue)
		}
	}
}

// session reads what the review rule can use of a session: its agent, and its name if TD_SESSION_ID gave it one. A
// worker that uses the same name here still cannot approve what it implemented there.
func (t *tdDatabase) session(r record) {
	party := review.Party{Session: session.ID(r.word("id"))}
	if name, forced := strings.CutPrefix(r.word("context_id"), "explicit:"); forced {
		party.Forced = name
	}
	knownKinds := []session.Kind{
		session.ClaudeCode, session.Codex, session.Cursor, session.Copilot, session.Gemini, session.Terminal,
	}
	kind, _, _ := strings.Cut(r.word("agent_type"), "_")
	if slices.Contains(knownKinds, session.Kind(kind)) {
		party.Actor = session.Actor{Kind: session.Kind(kind), Conversation: string(party.Session)}
	}
	t.sessions[party.Session] = party
	t.shared = append(t.shared, Sessions)
}

// identifyAuthors adds what the table of sessions says to an issue's implementers and entries.
func (t *tdDatabase) identifyAuthors(d *draft) {
	for n, implementer := range d.Implementers {
		d.Implementers[n] = cmp.Or(t.sessions[implementer.Session], implementer)
	}
	for n := range d.Entries {
		d.Entries[n].Agent = t.sessions[d.Entries[n].Session].Actor.Kind
	}
}

func (t *tdDatabase) workSession(r record) {
	id := r.word("id")
	t.workSessionAt[todo.WorkSessionID(id)] = len(t.workSessions)
	t.workSessions = append(t.workSessions, todo.WorkSession{
		ID: todo.WorkSessionID(id), Name: r.text("name"), Session: session.ID(r.word("session_id")),
		StartedAt: t.time(id, r, "started_at"), EndedAt: t.time(id, r, "ended_at"),
		StartSHA: r.word("start_sha"), EndSHA: r.word("end_sha"),
	})
}

// tag reads a row that puts an issue in a work session.
func (t *tdDatabase) tag(r record) {
	at, known := t.workSessionAt[todo.WorkSessionID(r.word("work_session_id"))]
	if !known {
		t.skip(Tags, r.word("id"), "its work session is not in the file")
		return
	}
	t.workSessions[at].Issues = append(t.workSessions[at].Issues, tdID(r.word("issue_id")))
}

// log reads a log. One that was written to a work session goes to each of that work session's issues, and is counted
// once. If the work session has no issues, the log becomes a note.
func (t *tdDatabase) log(r record) {
	at, inWorkSession := t.workSessionAt[todo.WorkSessionID(r.word("work_session_id"))]
	if r.word("issue_id") != "" || !inWorkSession {
		addToIssue := t.ofIssue(Logs, func(d *draft, r record) { d.addEntry(Logs, t.tdLog(d.name(), r)) })
		addToIssue(r)
		return
	}
	work := t.workSessions[at]
	entry := t.tdLog(string(work.ID), r)
	copies := 0
	for _, id := range work.Issues {
		d := t.byID[id]
		if d == nil {
			continue
		}
		if copies == 0 {
			d.addEntry(Logs, entry)
		} else {
			d.addEntry(uncounted, entry)
		}
		t.shelf.parkEntries(d)
		copies++
	}
	if copies == 0 {
		t.adjust(entry.Origin, "a log of a work session with no issues became a note")
		t.notes = append(t.notes, todo.Note{
			ID: noteID(entry.Origin), Title: fmt.Sprintf("%s: %s", work.Name, entry.Type), Content: entry.Text,
			CreatedAt: entry.At, UpdatedAt: entry.At,
		})
	}
}

func (t *tdDatabase) comment(d *draft, r record) {
	d.addEntry(Comments, t.tdEntry(d.name(), journal.Comment, r))
}

func (t *tdDatabase) dependency(d *draft, r record) {
	d.Issue.DependsOn = append(d.Issue.DependsOn, tdID(r.word("depends_on_id")))
}

// history reads a row of who did what to an issue. Only those who started it matter here, as its implementers.
func (t *tdDatabase) history(d *draft, r record) {
	if r.keyword("action") == "started" {
		d.addImplementer(session.ID(r.word("session_id")))
	}
	d.merged = append(d.merged, History)
}

func (t *tdDatabase) snapshot(d *draft, r record) {
	state := snapshot{
		id: r.word("id"), branch: r.word("branch"), commit: r.word("commit_sha"), at: t.time(d.name(), r, "timestamp"),
	}
	if r.keyword("event") == "start" && d.Issue.Claim.Held() {
		d.Issue.Claim.Commit = state.commit
	}
	t.snapshots[d] = append(t.snapshots[d], state)
}

// placeSnapshot puts a state of git on the log or handoff that td wrote just before it.
func (t *tdDatabase) placeSnapshot(d *draft, state snapshot) {
	if n := entriesUpTo(d.Entries, state.at); n > 0 {
		d.Entries[n-1].Git = journal.Snapshot{Branch: state.branch, Commit: state.commit}
		d.merged = append(d.merged, Snapshots)
	} else {
		t.skip(Snapshots, state.id, "no log or handoff goes with it")
	}
}

// entriesUpTo counts the entries of a sorted timeline that are not after t.
func entriesUpTo(timeline []journal.Entry, t time.Time) int {
	return sort.Search(len(timeline), func(n int) bool { return timeline[n].At.After(t) })
}

func (t *tdDatabase) position(r record) {
	if r.word("deleted_at") != "" {
		t.skip(Positions, r.word("id"), "the position was removed")
		return
	}
	board := query.BoardID(r.word("board_id"))
	place := position{issue: tdID(r.word("issue_id")), rank: r.get("position").Int()}
	t.positions[board] = append(t.positions[board], place)
}

func (t *tdDatabase) board(r record) {
	id := r.word("id")
	board := query.Board{
		ID: query.BoardID(id), Name: r.word("name"), Query: r.text("query"), Builtin: r.flag("is_builtin"),
		ViewMode: query.Swimlanes, CreatedAt: t.time(id, r, "created_at"), UpdatedAt: t.time(id, r, "updated_at"),
	}
	if mode, err := query.ParseViewMode(r.word("view_mode")); err == nil {
		board.ViewMode = mode
	}
	positions := t.positions[board.ID]
	slices.SortStableFunc(positions, func(a, b position) int { return cmp.Compare(a.rank, b.rank) })
	for _, p := range positions {
		board.Order = append(board.Order, p.issue)
	}
	t.boards = append(t.boards, board)
}

func (t *tdDatabase) note(r record) {
	id := r.word("id")
	t.notes = append(t.notes, todo.Note{
		ID:        todo.NoteID(id),
		Title:     r.text("title"),
		Content:   r.text("content"),
		Pinned:    r.flag("pinned"),
		Archived:  r.flag("archived"),
		CreatedAt: t.time(id, r, "created_at"),
		UpdatedAt: t.time(id, r, "updated_at"),
		DeletedAt: t.time(id, r, "deleted_at"),
	})
}
