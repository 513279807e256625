package store

import (
	"iter"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/todo"
)

// Most of a large backlog only waits its turn, and a command wants the first few of those. So the backlog's keys put
// the issues that are under way in one range, and the waiting ones in another, the most urgent first.
const (
	underWayPrefix = "under way "
	waitingPrefix  = "waiting "
)

// Waiting reports whether an unsettled issue is open and in no workspace. Any other is under way.
func Waiting(issue *todo.Issue) bool { return issue.Status == todo.Open && issue.Workspace == "" }

// backlogKey needs only an unsettled issue's outline.
func backlogKey(issue *todo.Issue) string {
	if !Waiting(issue) {
		return underWayPrefix + string(issue.ID)
	}
	return waitingPrefix + string(issue.Priority) + issue.CreatedAt.UTC().Format("20060102150405") + string(issue.ID)
}

// leaveBacklog removes the keys that an issue had in the backlog and is about to lose.
func (t Issues) leaveBacklog(old, issue *todo.Issue) {
	if old.Settled() {
		return
	}
	if issue.Settled() || backlogKey(old) != backlogKey(issue) {
		t.tx.index.Set(index.Backlog, backlogKey(old), "")
	}
	if issue.Settled() {
		t.tx.index.Set(index.Outlines, string(old.ID), "")
	}
}

// Unsettled returns the issues that are open in any way or wait to land, by id.
func (t Issues) Unsettled() []todo.Issue { return t.byID(index.Backlog, "") }

// UnderWay returns the unsettled issues that are not [Waiting], by id. Its cost does not grow with those that are.
func (t Issues) UnderWay() []todo.Issue { return t.byID(index.Backlog, underWayPrefix) }

// Outlines yields the outline of each unsettled issue, by id, at a tenth of the cost of [Issues.Scan]. As there, it
// yields the same pointer every time.
//
// An outline has only these fields: ID, Parent, Type, Status, Priority, DependsOn, RedirectTo, AutoOpened, Landing,
// Workspace, DeferUntil, CreatedAt and, in UpdatedAt, what ActiveAt returns. [Issues.Whole] gives the rest.
func (t Issues) Outlines() iter.Seq[*todo.Issue] {
	return func(yield func(*todo.Issue) bool) {
		var outline todo.Issue
		rows := t.tx.index.Pairs(index.Outlines)
		for n := range rows.Len() {
			index.DecodeOutline(rows.Key(n), rows.Value(n), &outline)
			if !yield(&outline) {
				return
			}
		}
	}
}

// Whole returns the issue that an outline is of. The most urgent are side by side in the index, so for those it is
// quicker than Get.
func (t Issues) Whole(outline *todo.Issue) (issue todo.Issue) {
	if row := t.tx.index.Get(index.Backlog, backlogKey(outline)); row != "" {
		index.DecodeRow(row, &issue)
	}
	return issue
}
