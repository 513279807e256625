package importer

import (
	"slices"

	"github.com/tandem/tandem/todo"
)

// beadReadiness is what decides, in beads, whether an issue is ready. It depends on other issues, so it can be put into
// our terms only once the whole file is read.
type beadReadiness struct {
	// machinery marks beads' own records, such as gates and messages, which are not work.
	machinery bool
	// unlisted is the word, pinned or ephemeral, for which bd ready leaves the issue out.
	unlisted string
	// neverBlocks is set by the status pinned. Beads takes a dependency on such an issue as met.
	neverBlocks bool
	fanOuts     []fanOut
}

// fanOut is a waits-for link, which waits for the children of the issue that it names.
type fanOut struct {
	spawner todo.ID
	// anyChild says that one closed child is enough.
	anyChild bool
}

// holdBackLikeBeads makes sure that td next hands out nothing that bd ready would leave out.
func (s *Source) holdBackLikeBeads() {
	children := map[todo.ID][]*draft{}
	for _, d := range s.drafts {
		children[d.Issue.Parent] = append(children[d.Issue.Parent], d)
	}
	for _, d := range s.drafts {
		if !d.Issue.Settled() {
			s.dropDependenciesOnPinned(d)
			s.awaitFanOuts(d, children)
		}
	}

	holding := s.awaitedByWork()
	isOpen := func(d *draft) bool { return !d.Issue.Settled() }
	for _, d := range s.drafts {
		hasOpenChildren := slices.ContainsFunc(children[d.Issue.ID], isOpen)
		switch {
		case d.bead.machinery && !holding[d]:
			d.Issue.DeletedAt = firstKnown(d.Issue.DeletedAt, latestKnownTime(&d.Issue))
			s.adjust(d.name(), "beads' own machinery, not work: imported as deleted, with its type as a label "+
				"(td restore ID brings one back)")
		case d.bead.machinery:
			became := d.keepFromAgents(hasOpenChildren)
			s.adjust(d.name(), "beads' own machinery, which work waits for: "+became+", with its type as a label "+
				"(td close ID frees the work)")
		case d.bead.unlisted != "" && !d.Issue.Settled():
			d.addLabel(d.bead.unlisted)
			became := d.keepFromAgents(hasOpenChildren)
			s.adjust(d.name(), d.bead.unlisted+": "+became+", with that label, so that it is not handed out")
		}
	}
}

// keepFromAgents keeps an issue from being handed out, and says how. To block a parent would hold back its
// children too, which beads does not do, so a parent becomes an epic instead.
func (d *draft) keepFromAgents(isParent bool) (became string) {
	if isParent {
		d.Issue.Type = todo.Epic
		return "an epic"
	}
	d.Issue.Status = todo.Blocked
	return "blocked"
}

// dropDependenciesOnPinned turns an issue's dependencies on pinned issues into references, since beads takes them as
// met.
func (s *Source) dropDependenciesOnPinned(d *draft) {
	var kept []todo.ID
	for _, id := range d.Issue.DependsOn {
		if dependency := s.byID[id]; dependency == nil || !dependency.bead.neverBlocks {
			kept = append(kept, id)
			continue
		}
		d.addReference("blocked-by " + string(id))
		d.merged = append(d.merged, Relations)
		s.adjust(d.name(), "a dependency on a pinned issue holds nothing back in beads: it became a reference")
	}
	d.Issue.DependsOn = kept
}

// awaitFanOuts turns an issue's waits-for links into a dependency on each open child of the issue that it waits for.
func (s *Source) awaitFanOuts(d *draft, children map[todo.ID][]*draft) {
	isClosed := func(child *draft) bool { return child.Issue.Status == todo.Closed && !child.Issue.Deleted() }
	for _, link := range d.bead.fanOuts {
		spawned := children[link.spawner]
		isMet := link.anyChild && slices.ContainsFunc(spawned, isClosed)
		if link.spawner == "" || isMet {
			continue
		}
		for _, child := range spawned {
			isAwaited := child != d && !child.Issue.Settled() && !child.bead.neverBlocks
			if isAwaited && !slices.Contains(d.dependencies(), child.Issue.ID) {
				d.implied = append(d.implied, child.Issue.ID)
			}
		}
	}
	if len(d.implied) > 0 {
		s.adjust(d.name(), "waits-for: it also depends on each open child of the issue that it waits for")
	}
}

// awaitedByWork finds the unfinished issues that unfinished work waits for, or is held back by. Machinery among
// them cannot be imported as deleted, since a dependency on a deleted issue is met.
func (s *Source) awaitedByWork() map[*draft]bool {
	holding := map[*draft]bool{}
	visited := map[*draft]bool{}
	var visit func(d *draft)
	visit = func(d *draft) {
		if visited[d] {
			return
		}
		visited[d] = true
		for _, id := range d.dependencies() {
			dependency := s.byID[id]
			if dependency != nil && !dependency.Issue.Settled() {
				holding[dependency] = true
				visit(dependency)
			}
		}
		parent := s.byID[d.Issue.Parent]
		if parent == nil || parent.Issue.Settled() {
			return
		}
		parentWaits := parent.Issue.Status == todo.Blocked || parent.Issue.DeferUntil != ""
		if parentWaits || len(parent.dependencies()) > 0 {
			holding[parent] = true
		}
		visit(parent)
	}
	for _, d := range s.drafts {
		if !d.bead.machinery && !d.Issue.Settled() {
			visit(d)
		}
	}
	return holding
}
