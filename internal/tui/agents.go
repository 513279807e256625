package tui

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// agentsView is each worktree, with a row for every session, issue and collision in it.
type agentsView struct {
	*world
	cursor
	rows []agentRow
	// side is the selected worktree in full, where there is room.
	side   pager
	sideOf *place
}

type agentRow struct {
	// place is nil in the blank row between two worktrees.
	place   *place
	kind    rowKind
	session coord.SessionInfo
	issue   *todo.Issue
	clash   clash
}

type rowKind int

const (
	blankRow rowKind = iota
	placeRow
	workRow
	locksRow
	clashRow
)

// rowKey is what a row is about, from one refresh to the next.
type rowKey struct {
	kind       rowKind
	path, with string
	session    session.ID
	issue      todo.ID
}

func (r *agentRow) key() (key rowKey) {
	key.kind, key.with, key.session = r.kind, r.clash.with, r.session.ID
	if r.place != nil {
		key.path = r.place.Path
	}
	if r.issue != nil {
		key.issue = r.issue.ID
	}
	return key
}

func (v *agentsView) update() {
	var rows []agentRow
	for _, p := range v.places() {
		if len(rows) > 0 {
			rows = append(rows, agentRow{})
		}
		rows = append(rows, v.rowsOf(p)...)
	}
	if v.at > 0 {
		follow(&v.cursor, v.rows, rows, (*agentRow).key)
	}
	if v.rows = rows; v.selected().kind == blankRow {
		v.move(up)
	}
}

func (v *agentsView) rowsOf(p *place) []agentRow {
	rows := []agentRow{{place: p, kind: placeRow}}
	for _, s := range p.Sessions {
		if len(s.Issues) == 0 {
			rows = append(rows, agentRow{place: p, kind: workRow, session: s})
		}
		for _, id := range s.Issues {
			rows = append(rows, agentRow{place: p, kind: workRow, session: s, issue: new(v.overview.Held[id])})
		}
	}
	for n, issue := range p.Issues {
		if holder := v.sessions[v.overview.Held[issue.ID].Claim.Session]; holder.Worktree != p.Path {
			rows = append(rows, agentRow{place: p, kind: workRow, issue: &p.Issues[n]})
		}
	}
	if len(p.locks) > 0 {
		rows = append(rows, agentRow{place: p, kind: locksRow})
	}
	for _, c := range p.clashes {
		rows = append(rows, agentRow{place: p, kind: clashRow, clash: c})
	}
	return rows
}

func (v *agentsView) selected() agentRow {
	if len(v.rows) == 0 {
		return agentRow{}
	}
	return v.rows[v.at]
}

func (v *agentsView) subject() *todo.Issue { return v.selected().issue }

// inProgress is what the selected session is working on.
func (v *agentsView) inProgress() (issues []todo.Issue) {
	for _, id := range v.selected().session.Issues {
		if issue := v.overview.Held[id]; issue.Status == todo.InProgress {
			issues = append(issues, issue)
		}
	}
	return issues
}

func (v *agentsView) move(m motion) {
	if v.cursor.move(m, len(v.rows)); len(v.rows) > 0 && v.selected().kind == blankRow {
		v.at += clamp(m.steps(2), -1, 1)
	}
}

func (v *agentsView) draw(c *canvas, a area) {
	if len(v.rows) == 0 {
		c.notice(a, line{plain.on("No agent has been here yet.")}, line{faint.on("td setup teaches them to use Tandem.")})
		return
	}
	if v.survey.NoForecast != "" {
		var top area
		top, a = a.cutTop(1)
		c.put(top, line{yellow.on("No forecast of conflicts: " + v.survey.NoForecast)})
	}
	const roomForTwo = 150
	list, side := a, area{}
	if a.width >= roomForTwo {
		list, side = a.cutLeft(a.width * 3 / 5)
	}
	c.onWheel(list, v.move)
	for i, to := v.window(len(v.rows), list.height); i < to; i++ {
		var slot area
		if slot, list = list.cutTop(1); v.rows[i].kind != blankRow {
			c.item(slot, i == v.at, func() { v.at = i }, v.line(&v.rows[i], slot.width-margin))
		}
	}
	if p := v.selected().place; p != v.sideOf {
		v.sideOf = p
		v.side.set(func(doc *document) { v.writePlace(doc, p) })
	}
	if side.width > 0 {
		v.side.draw(c, side)
	}
}

func (v *agentsView) line(r *agentRow, width int) line {
	switch r.kind {
	case placeRow:
		return rule(r.place.title(), r.place.standing(), width-1)
	case workRow:
		return v.work(r, width-1)
	case locksRow:
		var names []string
		for _, lock := range r.place.locks {
			names = append(names, lockName(lock))
		}
		return line{faint.on("▪ locks "), plain.on(strings.Join(names, ", "))}
	case clashRow:
		return line{r.clash.verb(), faint.on(" in "), plain.on(strings.Join(r.clash.paths[:min(len(r.clash.paths), width)], ", "))}
	default:
		return nil
	}
}

// work is a session, an issue or both.
func (v *agentsView) work(r *agentRow, width int) line {
	const roomForKinds = 100
	who, doing, seen := faint.on("  nobody"), line{faint.on("holds no issue")}, line(nil)
	if r.session.ID != "" {
		who, seen = v.presence(r.session), line{faint.f("%3s", v.since(r.session.LastActivity))}
	}
	if r.session.Name != "" && width >= roomForKinds {
		seen = append(line{faint.f("%s  ", r.session.Agent)}, seen...)
	}
	if i := r.issue; i != nil {
		state := statusInk(i.Status).on(statusName(i.Status))
		if i.Landing == todo.AwaitsLanding {
			state = v.remark(i)
		}
		doing = slices.Concat(line{blue.on(string(i.ID)), gap(1)}, line{state}.fit(12), line{titleOf(i)})
	}
	return spread(slices.Concat(line{who}.fit(clamp(width/4, 12, 21)), line{gap(1)}, doing), seen, width)
}

// brief is the conflicts, and then a row for each piece of work, for a corner of
// another view.
func (v *agentsView) brief(count, width int) []line {
	var conflicts, work, idle []line
	named := func(r *agentRow) line {
		const nameWidth = 12
		return slices.Concat(line{bold.on(r.place.Name)}.fit(nameWidth), line{gap(1)}, v.line(r, width-nameWidth-1))
	}
	for i := range v.rows {
		switch r := &v.rows[i]; {
		case r.kind == workRow && r.issue != nil:
			work = append(work, named(r))
		case r.kind == workRow && !r.session.Stale:
			idle = append(idle, named(r))
		case r.kind == clashRow && r.clash.kind == workspace.Conflict && !v.toldAlready(i):
			conflicts = append(conflicts, named(r))
		}
	}
	if len(conflicts) > 0 {
		conflicts = append(conflicts, nil)
	}
	all := slices.Concat(conflicts, work, idle)
	if len(all) > count {
		return append(all[:count-1], line{faint.f("and %d more", len(all)-count+1)})
	}
	return all
}

// toldAlready reports whether the other side of a row's clash comes earlier.
func (v *agentsView) toldAlready(row int) bool {
	return slices.ContainsFunc(v.rows[:row], func(r agentRow) bool { return r.kind == placeRow && r.place.Name == v.rows[row].clash.with })
}
