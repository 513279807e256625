package tui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// agentsView lists each worktree, with a row for every session, issue and collision in it.
type agentsView struct {
	*projectState
	cursor
	rows []agentRow
	// details shows the selected worktree in full, on a wide screen. detailsOf is that worktree.
	details   pager
	detailsOf *worktree
}

// agentRow is one row of the list. Its kind says which of the other fields are set.
type agentRow struct {
	kind      rowKind
	worktree  *worktree
	session   coord.SessionInfo
	issue     *todo.Issue
	collision collisionGroup
	wait      lockWait
}

type rowKind int

const (
	blankRow     rowKind = iota // between two worktrees; it has no worktree and cannot be selected
	worktreeRow                 // a worktree's heading
	workRow                     // a session, an issue, or a session with one of its issues
	locksRow                    // all the locks of a worktree
	waitRow                     // a session that waits for one of those locks
	collisionRow                // one collisionGroup
)

// rowKey identifies a row from one refresh to the next.
type rowKey struct {
	kind               rowKind
	path, collidesWith string
	session            session.ID
	issue              todo.ID
}

func (r *agentRow) key() rowKey {
	key := rowKey{kind: r.kind, collidesWith: r.collision.with, session: cmp.Or(r.session.ID, r.wait.Session)}
	if r.worktree != nil {
		key.path = r.worktree.Path
	}
	if r.issue != nil {
		key.issue = r.issue.ID
	}
	return key
}

// update rebuilds the rows from the project's state. A selection on the first row stays on the first row.
func (v *agentsView) update() {
	var rows []agentRow
	for _, tree := range v.worktrees() {
		if len(rows) > 0 {
			rows = append(rows, agentRow{kind: blankRow})
		}
		rows = append(rows, v.rowsOf(tree)...)
	}
	if v.at > 0 {
		keepSelection(&v.cursor, v.rows, rows, (*agentRow).key)
	}
	v.rows = rows
	if v.selectedRow().kind == blankRow {
		v.move(up)
	}
}

func (v *agentsView) rowsOf(tree *worktree) []agentRow {
	rows := []agentRow{{kind: worktreeRow, worktree: tree}}
	for _, s := range tree.Sessions {
		if len(s.Issues) == 0 {
			rows = append(rows, agentRow{kind: workRow, worktree: tree, session: s})
		}
		for _, id := range s.Issues {
			rows = append(rows, agentRow{kind: workRow, worktree: tree, session: s, issue: new(v.overview.Held[id])})
		}
	}
	// The worktree's other issues, which no session in it holds, get rows with no session.
	for n, issue := range tree.Issues {
		holder := v.sessions[v.overview.Held[issue.ID].Claim.Session]
		if holder.Worktree != tree.Path {
			rows = append(rows, agentRow{kind: workRow, worktree: tree, issue: &tree.Issues[n]})
		}
	}
	if len(tree.locks) > 0 {
		rows = append(rows, agentRow{kind: locksRow, worktree: tree})
	}
	for _, wait := range waitsFor(tree.locks) {
		rows = append(rows, agentRow{kind: waitRow, worktree: tree, wait: wait})
	}
	for _, group := range tree.collisions {
		rows = append(rows, agentRow{kind: collisionRow, worktree: tree, collision: group})
	}
	return rows
}

// selectedRow is a blank row if the list is empty.
func (v *agentsView) selectedRow() agentRow {
	if len(v.rows) == 0 {
		return agentRow{}
	}
	return v.rows[v.at]
}

func (v *agentsView) selectedIssue() *todo.Issue { return v.selectedRow().issue }

// issuesInProgress is all that the selected session is working on.
func (v *agentsView) issuesInProgress() []todo.Issue {
	var issues []todo.Issue
	for _, id := range v.selectedRow().session.Issues {
		issue := v.overview.Held[id]
		if issue.Status == todo.InProgress {
			issues = append(issues, issue)
		}
	}
	return issues
}

func (v *agentsView) move(m motion) {
	v.cursor.move(m, len(v.rows))
	if len(v.rows) > 0 && v.selectedRow().kind == blankRow {
		// Go one row further in the same direction. A blank row is never first or last.
		v.at += clamp(m.steps(v.room), -1, 1)
	}
}

func (v *agentsView) draw(s *screen, a area) {
	if len(v.rows) == 0 {
		s.putCentred(a,
			line{plain.text("No agent has been here yet.")},
			line{faint.text("td setup teaches them to use Tandem.")})
		return
	}
	if v.survey.NoForecast != "" {
		var top area
		top, a = a.cutTop(1)
		s.put(top, line{yellow.text("No forecast of conflicts: " + v.survey.NoForecast)})
	}
	const minWidthForDetails = 150
	if a.width < minWidthForDetails {
		v.drawList(s, a)
		return
	}
	list, details := a.cutLeft(a.width * 3 / 5)
	v.drawList(s, list)
	v.drawDetails(s, details)
}

func (v *agentsView) drawList(s *screen, a area) {
	s.onWheel(a, v.move)
	from, to := v.visibleRange(len(v.rows), a.height)
	for i := from; i < to; i++ {
		var slot area
		slot, a = a.cutTop(1)
		if v.rows[i].kind != blankRow {
			s.putItem(slot, i == v.at, func() { v.at = i }, v.rowLine(&v.rows[i], slot.width-margin))
		}
	}
}

func (v *agentsView) drawDetails(s *screen, a area) {
	tree := v.selectedRow().worktree
	if tree != v.detailsOf {
		v.detailsOf = tree
		v.details.setContent(func(doc *document) { v.writeWorktree(doc, tree) })
	}
	v.details.draw(s, a)
}

func (v *agentsView) rowLine(r *agentRow, width int) line {
	switch r.kind {
	case worktreeRow:
		return r.worktree.heading(width - 1)
	case workRow:
		return v.workLine(r, width-1)
	case locksRow:
		var names []string
		for _, lock := range r.worktree.locks {
			names = append(names, lockName(lock))
		}
		return line{faint.text("▪ locks "), plain.text(strings.Join(names, ", "))}
	case waitRow:
		return v.waitLine(r.wait)
	case collisionRow:
		// There may be thousands of paths, and a row cannot show more of them than it has cells.
		paths := r.collision.paths[:min(len(r.collision.paths), width)]
		return line{r.collision.title(), faint.text(" in "), plain.text(strings.Join(paths, ", "))}
	default:
		return nil
	}
}

// workLine says who is there, what they hold and when they were last seen.
func (v *agentsView) workLine(r *agentRow, width int) line {
	nameWidth := clamp(width/4, 12, 27)
	if r.session.Stale {
		nameWidth = max(nameWidth, len("o ses_1a2b3c (stale)"))
	}
	who := faint.text("  nobody")
	var lastSeen line
	if r.session.ID != "" {
		who = v.presence(r.session, nameWidth)
		lastSeen = line{faint.textf("%3s", v.ago(r.session.LastActivity))}
	}
	// A session's own name does not say which agent it is, so a wide row adds that.
	const minWidthForAgent = 100
	if r.session.Name != "" && width >= minWidthForAgent {
		lastSeen = slices.Insert(lastSeen, 0, faint.textf("%s  ", r.session.Agent))
	}

	what := line{faint.text("holds no issue")}
	if issue := r.issue; issue != nil {
		// The board, which is above the narrowest rows, has their statuses.
		const minWidthForStatus = 65
		what = line{idSpan(issue.ID), spaces(1)}
		if width >= minWidthForStatus || issue.Status == todo.Closed {
			what = append(what, column(stageSpan(issue.Status, issue.Landing), statusWidth)...)
		}
		what = append(what, titleSpan(issue))
	}
	return atBothEnds(slices.Concat(column(who, nameWidth), line{spaces(1)}, what), lastSeen, width)
}

// summary is for the panel under the board: the conflicts and waits, the work, and the live sessions that have none.
func (v *agentsView) summary(rows, width int) []line {
	nameWidth := 0
	for i := range v.rows {
		nameWidth = max(nameWidth, line{v.rows[i].shortName()}.width())
	}
	nameWidth = min(nameWidth, width/3)
	withWorktreeName := func(r *agentRow) line {
		name := column(r.shortName(), nameWidth)
		return slices.Concat(name, line{spaces(1)}, v.rowLine(r, width-nameWidth-1))
	}
	var conflicts, work, withoutWork []line
	// A conflict has a row under both of its worktrees, and only the first is wanted here.
	worktreesSeen := map[string]bool{}
	for i := range v.rows {
		r := &v.rows[i]
		isConflict := r.kind == collisionRow && r.collision.kind == workspace.Conflict
		switch {
		case r.kind == worktreeRow:
			worktreesSeen[r.worktree.Name] = true
		case r.kind == workRow && r.issue != nil:
			work = append(work, withWorktreeName(r))
		case r.kind == workRow && !r.session.Stale:
			withoutWork = append(withoutWork, withWorktreeName(r))
		case r.kind == waitRow, isConflict && !worktreesSeen[r.collision.with]:
			conflicts = append(conflicts, withWorktreeName(r))
		}
	}
	if len(conflicts) > 0 {
		conflicts = append(conflicts, line{})
	}
	return cutToRows(slices.Concat(conflicts, work, withoutWork), rows)
}

// shortName is the name of a row's worktree, without the id of the row's issue if it was named after that.
// Another clone's goes by its machine.
func (r *agentRow) shortName() span {
	if r.worktree == nil {
		return span{}
	}
	name := r.worktree.Name
	if r.issue != nil {
		_, afterID, _ := strings.Cut(name, string(r.issue.ID)+"-")
		name = cmp.Or(afterID, name)
	}
	return bold.text(cmp.Or(r.worktree.host, name))
}
