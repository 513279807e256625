package store

import (
	"strings"
	"time"

	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Setting is one configured value.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
	// Changes are the most recent changes, oldest first. Count is how many there have ever been.
	Changes []SettingChange `json:"changes,omitempty"`
	Count   int             `json:"count,omitempty"`
}

// SettingChange says who changed a setting, and how.
type SettingChange struct {
	At      time.Time    `json:"at"`
	Session session.ID   `json:"session"`
	Agent   session.Kind `json:"agent"`
	Text    string       `json:"text"`
}

// Settings holds the values that differ from the defaults.
func (tx *Tx) Settings() Table[string, Setting] {
	return Table[string, Setting]{tx: tx, table: SettingTable}
}

// Workspaces holds what Tandem knows of each worktree.
func (tx *Tx) Workspaces() Table[session.Worktree, workspace.Workspace] {
	return Table[session.Worktree, workspace.Workspace]{tx: tx, table: WorkspaceTable}
}

// Boards holds the saved queries.
func (tx *Tx) Boards() Table[query.BoardID, query.Board] {
	return Table[query.BoardID, query.Board]{tx: tx, table: BoardTable}
}

// Notes holds the project's notes.
func (tx *Tx) Notes() Table[todo.NoteID, todo.Note] {
	return Table[todo.NoteID, todo.Note]{tx: tx, table: NoteTable}
}

// Focuses holds each session's focus.
type Focuses struct{ Table[session.ID, todo.Focus] }

// Focuses opens the table.
func (tx *Tx) Focuses() Focuses {
	return Focuses{Table[session.ID, todo.Focus]{tx: tx, table: FocusTable, terms: func(f todo.Focus) []string {
		return []string{string(f.Issue)}
	}}}
}

// On lists the sessions that have an issue in focus.
func (f Focuses) On(issue todo.ID) []session.ID {
	return findKeys[session.ID](f.tx, f.table, string(issue))
}

// Links holds the files that are linked to issues.
type Links struct{ table Table[string, todo.Link] }

// Links opens the table.
func (tx *Tx) Links() Links {
	return Links{Table[string, todo.Link]{tx: tx, table: LinkTable, terms: func(l todo.Link) []string {
		if l.Glob {
			return []string{"path " + l.Path, globsTerm}
		}
		return []string{"path " + l.Path}
	}}}
}

const globsTerm = "globs"

func linkKey(issue todo.ID, path string) string { return string(issue) + "/" + path }

// Get returns the link of a path to an issue.
func (l Links) Get(issue todo.ID, path string) (todo.Link, bool) {
	return l.table.Get(linkKey(issue, path))
}

// Put stores a link.
func (l Links) Put(link todo.Link) { l.table.Put(linkKey(link.Issue, link.Path), link) }

// Delete removes a link.
func (l Links) Delete(link todo.Link) { l.table.Delete(linkKey(link.Issue, link.Path)) }

// Of returns an issue's links, by path.
func (l Links) Of(issue todo.ID) []todo.Link { return l.table.under(string(issue)) }

// IssuesAt lists the issues that exactly this path is linked to.
func (l Links) IssuesAt(path string) []todo.ID {
	var issues []todo.ID
	for _, key := range findKeys[string](l.table.tx, l.table.table, "path "+path) {
		issues = append(issues, todo.ID(strings.TrimSuffix(key, "/"+path)))
	}
	return issues
}

// Globs returns the links that are patterns and that keep accepts, reading no others.
func (l Links) Globs(keep func(pattern string) bool) []todo.Link {
	var links []todo.Link
	for _, key := range findKeys[string](l.table.tx, l.table.table, globsTerm) {
		_, pattern, _ := strings.Cut(key, "/")
		if keep(pattern) {
			link, _ := l.table.Get(key)
			links = append(links, link)
		}
	}
	return links
}

// All returns every link. Their number grows with the project's history.
func (l Links) All() []todo.Link { return l.table.All() }

// WorkSessions holds work sessions, past and present.
type WorkSessions struct {
	Table[todo.WorkSessionID, todo.WorkSession]
}

// WorkSessions opens the table.
func (tx *Tx) WorkSessions() WorkSessions {
	terms := func(w todo.WorkSession) []string {
		if w.EndedAt.IsZero() {
			return []string{"work sessions", string(w.Session)}
		}
		return []string{"work sessions"}
	}
	return WorkSessions{Table[todo.WorkSessionID, todo.WorkSession]{tx: tx, table: WorkSessionTable, terms: terms}}
}

// Active returns the work session that a line of sessions has not ended.
func (w WorkSessions) Active(line session.ID) (todo.WorkSession, bool) {
	active := w.find(string(line))
	if len(active) == 0 {
		return todo.WorkSession{}, false
	}
	return active[0], true
}

// All returns every work session.
func (w WorkSessions) All() []todo.WorkSession { return w.find("work sessions") }
