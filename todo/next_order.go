package todo

import (
	"slices"

	"github.com/tandem/tandem/session"
)

// Picker is a session that asks for its next issue, and what is known of its surroundings.
type Picker struct {
	Session  session.ID
	Worktree session.Worktree
	Today    Date
	// Taken reports whether an issue is someone else's: a live session is at work on it,
	// or it is reserved for another workspace. Nil means that none is.
	Taken func(*Issue) bool
	// HeldBack reports whether an ancestor holds an issue back; see [Holdbacks]. Nil means that none does.
	HeldBack func(*Issue) bool
	// Stacked lists the issues that are reserved for the picker's worktree, and that wait
	// only for submitted work which that worktree has already.
	Stacked []ID
}

// Order chooses the issues that the picker could start now, best first. The issues
// given must include every unsettled one that any of them depends on. The order is:
//
//  1. the picker's own work that was sent back,
//  2. issues reserved for its worktree,
//  3. issues stacked on work in its worktree,
//  4. everything else.
//
// Stacked issues are sorted by [ByUrgency], and each other tier by [Graph.Rank].
func (p Picker) Order(issues []*Issue) []*Issue {
	graph := NewGraph(issues)
	var rework, reserved, stacked, rest []*Issue
	for _, issue := range issues {
		if p.hasRework(issue) {
			rework = append(rework, issue)
			continue
		}
		waits := len(graph.Unmet(issue)) > 0
		if waits && !slices.Contains(p.Stacked, issue.ID) {
			continue
		}
		if !p.mayStart(issue) {
			continue
		}
		switch {
		case waits:
			stacked = append(stacked, issue)
		case issue.Workspace == p.Worktree:
			reserved = append(reserved, issue)
		default:
			rest = append(rest, issue)
		}
	}
	graph.Rank(rework)
	graph.Rank(reserved)
	slices.SortFunc(stacked, ByUrgency)
	graph.Rank(rest)
	return slices.Concat(rework, reserved, stacked, rest)
}

func (p Picker) hasRework(issue *Issue) bool {
	return issue.Status == InProgress && issue.Rework && issue.Claim.Session == p.Session
}

// mayStart reports whether nothing but its dependencies keeps an issue from the picker.
// An issue in progress counts, since its holder may be gone.
func (p Picker) mayStart(issue *Issue) bool {
	switch {
	case issue.Status != Open && issue.Status != InProgress:
		return false
	case !issue.Pickable(p.Today):
		return false
	case p.Taken != nil && p.Taken(issue):
		return false
	default:
		return p.HeldBack == nil || !p.HeldBack(issue)
	}
}

// Pickable reports whether the issue is the kind of work that is handed out today.
// An epic is not, nor an issue that was made from a prompt, redirects to another or is deferred.
func (i *Issue) Pickable(today Date) bool {
	return i.Type != Epic && !i.AutoOpened && i.RedirectTo == "" && !i.Deferred(today)
}

// Rank sorts issues by priority, then by how many they unblock, then by age.
func (g *Graph) Rank(issues []*Issue) {
	type ranked struct {
		issue    *Issue
		unblocks int
	}
	order := make([]ranked, len(issues))
	for n, issue := range issues {
		order[n] = ranked{issue, g.Unblocks(issue.ID)}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.issue.Priority == b.issue.Priority && a.unblocks != b.unblocks {
			return b.unblocks - a.unblocks
		}
		return ByUrgency(a.issue, b.issue)
	})
	for n := range order {
		issues[n] = order[n].issue
	}
}
