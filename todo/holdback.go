package todo

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
)

// Holdback is why an ancestor keeps an issue from being handed out.
type Holdback struct {
	// Ancestor is the issue's parent, or an issue further up.
	Ancestor ID `json:"id"`
	// Blocked says that the ancestor has that status.
	Blocked bool `json:"blocked,omitempty"`
	// DeferUntil is set while the ancestor is deferred.
	DeferUntil Date `json:"defer_until,omitempty"`
	// WaitsFor are the ancestor's unmet dependencies.
	WaitsFor []ID `json:"waits_for,omitempty"`
}

// String gives the reason in words, such as "under td-a1b2c3, which waits for td-d4e5f6".
func (h Holdback) String() string {
	var reasons []string
	if h.Blocked {
		reasons = append(reasons, "is blocked")
	}
	if h.DeferUntil != "" {
		reasons = append(reasons, "is deferred until "+string(h.DeferUntil))
	}
	if len(h.WaitsFor) > 0 {
		reasons = append(reasons, "waits for "+text.Join(h.WaitsFor, ", "))
	}
	return "under " + string(h.Ancestor) + ", which " + strings.Join(reasons, " and ")
}

func (h Holdback) hasReason() bool { return h.Blocked || h.DeferUntil != "" || len(h.WaitsFor) > 0 }

// Relations is what [Holdbacks] asks about other issues.
type Relations interface {
	// Issue is nil for an unknown id.
	Issue(id ID) *Issue
	// Unfinished reports whether an issue exists and is not settled.
	Unfinished(id ID) bool
	// Children lists the issues directly below one. To save time, it may leave out those
	// that are settled, and those that are not epics and wait for none but their siblings.
	Children(id ID) []ID
}

// Holdbacks is the rule that an issue which is blocked, is deferred or waits for another holds back all that
// is below it. So when one epic depends on another, its children are not handed out until the other is settled.
//
// It remembers what it has worked out, so it is good for one state of the project.
type Holdbacks struct {
	relations Relations
	today     Date
	// below has, for each parent met so far, what holds back its children, nearest ancestor first.
	below map[ID][]Holdback
	// epics has the parents met so far that are epics.
	epics map[ID]bool
	loops loops
}

// NewHoldbacks makes the rule for a project on one day. It asks nothing of relations until an issue has a parent.
func NewHoldbacks(relations Relations, today Date) *Holdbacks {
	h := &Holdbacks{relations: relations, today: today, below: map[ID][]Holdback{}, epics: map[ID]bool{}}
	h.loops = newLoops(h.needs)
	return h
}

// Of lists the ancestors that hold an issue back, nearest first.
func (h *Holdbacks) Of(issue *Issue) []Holdback {
	var holdbacks []Holdback
	for _, holdback := range h.onChildrenOf(issue.Parent) {
		// If what the ancestor waits for needs this issue in turn, to hold it back would stop both for ever.
		needsIssue := func(dependency ID) bool { return h.needsInTurn(dependency, issue) }
		holdback.WaitsFor = slices.DeleteFunc(slices.Clone(holdback.WaitsFor), needsIssue)
		if holdback.hasReason() {
			holdbacks = append(holdbacks, holdback)
		}
	}
	return holdbacks
}

// needsInTurn reports whether a dependency of one of an issue's ancestors cannot be finished before the issue is.
func (h *Holdbacks) needsInTurn(dependency ID, issue *Issue) bool {
	if h.loops.together(dependency, issue.ID) {
		return true
	}
	// Relations.Children may have left the issue out. What needs an epic needs its unfinished children too.
	return h.epics[issue.Parent] && !issue.Settled() && h.loops.together(dependency, issue.Parent)
}

// onChildrenOf lists what holds back the children of an issue, nearest ancestor first.
func (h *Holdbacks) onChildrenOf(id ID) []Holdback {
	if id == "" {
		return nil
	}
	if known, ok := h.below[id]; ok {
		return known
	}
	h.below[id] = nil // ends the recursion if the parents form a cycle
	parent := h.relations.Issue(id)
	if parent == nil {
		return nil
	}
	h.epics[id] = parent.Type == Epic
	holdbacks := h.onChildrenOf(parent.Parent)
	own := h.imposedBy(parent)
	if own.hasReason() {
		holdbacks = append([]Holdback{own}, holdbacks...)
	}
	h.below[id] = holdbacks
	return holdbacks
}

// imposedBy is the holdback that one issue puts on those below it. A closed or deleted one puts none.
func (h *Holdbacks) imposedBy(ancestor *Issue) Holdback {
	if ancestor.Status == Closed || ancestor.Deleted() {
		return Holdback{}
	}
	holdback := Holdback{Ancestor: ancestor.ID, Blocked: ancestor.Status == Blocked}
	if ancestor.Deferred(h.today) {
		holdback.DeferUntil = ancestor.DeferUntil
	}
	for _, dependency := range ancestor.DependsOn {
		// An epic that depends on its own children says only that it is done when they are.
		if h.relations.Unfinished(dependency) && !h.isBelow(dependency, ancestor.ID) {
			holdback.WaitsFor = append(holdback.WaitsFor, dependency)
		}
	}
	return holdback
}

// isBelow reports whether an issue is a child of ancestor, or a child's child, and so on.
func (h *Holdbacks) isBelow(id, ancestor ID) bool {
	seen := map[ID]bool{}
	for id != "" && id != ancestor && !seen[id] {
		seen[id] = true
		issue := h.relations.Issue(id)
		if issue == nil {
			return false
		}
		id = issue.Parent
	}
	return id == ancestor
}

// needs lists what must be finished before an issue can be: what it waits for, what its ancestors wait for
// and, for an epic, its children.
func (h *Holdbacks) needs(id ID) []ID {
	if !h.relations.Unfinished(id) {
		return nil
	}
	issue := h.relations.Issue(id)
	if issue == nil {
		return nil
	}
	needed := slices.Clone(issue.DependsOn)
	for _, holdback := range h.onChildrenOf(issue.Parent) {
		needed = append(needed, holdback.WaitsFor...)
	}
	if issue.Type == Epic {
		needed = append(needed, h.relations.Children(id)...)
	}
	return needed
}
