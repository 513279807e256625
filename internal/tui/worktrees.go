package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// survey is what git says of the worktrees. It is slower to read than the overview, and arrives after it.
type survey struct {
	coord.Survey
	// conflicts counts the collisions that git could not merge.
	conflicts int
	// facesConflict marks the issues whose worktree conflicts with another.
	facesConflict map[todo.ID]bool
	// waitsForLock marks the sessions that are in td lock --wait.
	waitsForLock map[session.ID]bool
}

func newSurvey(found coord.Survey) survey {
	s := survey{Survey: found, facesConflict: map[todo.ID]bool{}, waitsForLock: map[session.ID]bool{}}
	for _, wait := range waitsFor(s.Locks) {
		s.waitsForLock[wait.Session] = true
	}
	inConflict := map[string]bool{}
	for _, c := range s.Collisions {
		if c.Kind == workspace.Conflict {
			s.conflicts++
			inConflict[c.A] = true
			inConflict[c.B] = true
		}
	}
	for _, w := range s.Workspaces {
		// When a branch conflicts with a clean checkout of main, it is the branch that has to change.
		isCleanBase := w.Branch == w.Base && len(w.Dirty) == 0
		for _, issue := range w.Issues {
			s.facesConflict[issue.ID] = inConflict[w.Name] && !isCleanBase
		}
	}
	return s
}

// lockWait is a session that waits, and the first of the locks that are in its way.
type lockWait struct {
	coord.LockWaiter
	lock coord.LockInfo
}

// waitsFor lists who waits for any of some locks, each once.
func waitsFor(locks []coord.LockInfo) []lockWait {
	var waits []lockWait
	for _, lock := range locks {
		if lock.Queue == nil {
			continue
		}
		for _, waiter := range *lock.Queue {
			if !slices.ContainsFunc(waits, func(w lockWait) bool { return w.Session == waiter.Session }) {
				waits = append(waits, lockWait{waiter, lock})
			}
		}
	}
	return waits
}

func (p *projectState) waitLine(w lockWait) line {
	return line{
		yellow.textf("▫ %s waits for ", p.sessionName(w.Session)), plain.text(lockName(w.lock)),
		faint.text(" · " + p.ago(w.Since)),
	}
}

// worktree is one worktree, with its sessions, its locks and its collisions with others.
type worktree struct {
	coord.WorkspaceInfo
	// surveyed is false for a worktree that is known only because a session or a lock is in it.
	surveyed bool
	// elsewhere says that it is another clone's. Then its Path and its Name are both the words for where it is.
	elsewhere bool
	// host is the machine of a worktree that is elsewhere, if that is known.
	host       string
	locks      []coord.LockInfo
	collisions []collisionGroup
}

// collisionGroup is all of a worktree's collisions of one kind, conflict or overlap, with one other worktree.
type collisionGroup struct {
	kind workspace.CollisionKind
	// with is the other worktree's name.
	with  string
	paths []string
}

// worktrees joins the survey's worktrees to the overview's sessions, which are fresher than the survey's own.
func (p *projectState) worktrees() []*worktree {
	var trees []*worktree
	for _, info := range p.survey.Workspaces {
		info.Sessions = nil
		trees = append(trees, &worktree{WorkspaceInfo: info, surveyed: true, collisions: p.survey.collisionsOf(info.Name)})
	}
	findOrAdd := func(path string, of session.ID) *worktree {
		name := filepath.Base(cmp.Or(path, "gone"))
		place, elsewhere := p.overview.Elsewhere[of]
		if elsewhere {
			path, name = place, place
		}
		for _, tree := range trees {
			if tree.Path == path {
				return tree
			}
		}
		tree := &worktree{WorkspaceInfo: coord.WorkspaceInfo{Path: path, Name: name}, elsewhere: elsewhere}
		trees = append(trees, tree)
		return tree
	}
	for _, s := range p.overview.Sessions {
		isOnlyWatching := s.Current && len(s.Issues) == 0
		if !isOnlyWatching {
			tree := findOrAdd(s.Worktree, s.ID)
			tree.host = cmp.Or(tree.host, p.team.hosts[s.ID])
			tree.Sessions = append(tree.Sessions, s)
		}
	}
	for _, lock := range p.survey.Locks {
		tree := findOrAdd(lock.Worktree, lock.Session)
		tree.locks = append(tree.locks, lock)
	}
	for _, tree := range trees {
		// Sorting by start, and not by last activity, keeps the rows from jumping about as the agents take turns.
		slices.SortFunc(tree.Sessions, func(a, b coord.SessionInfo) int {
			return cmp.Or(oneIf(holdsWork(b))-oneIf(holdsWork(a)), a.Started.Compare(b.Started))
		})
	}
	slices.SortStableFunc(trees, func(a, b *worktree) int { return oneIf(b.hasWork()) - oneIf(a.hasWork()) })
	return trees
}

func holdsWork(s coord.SessionInfo) bool { return len(s.Issues) > 0 }

func (w *worktree) hasWork() bool {
	return len(w.Issues) > 0 || slices.ContainsFunc(w.Sessions, holdsWork)
}

// collisionsOf groups the collisions of the worktree with that name, conflicts before overlaps.
func (s *survey) collisionsOf(name string) []collisionGroup {
	var groups []collisionGroup
	for _, c := range s.Collisions {
		var other string
		switch name {
		case c.A:
			other = c.B
		case c.B:
			other = c.A
		default:
			continue
		}
		at := slices.IndexFunc(groups, func(g collisionGroup) bool { return g.kind == c.Kind && g.with == other })
		if at < 0 {
			at = len(groups)
			groups = append(groups, collisionGroup{kind: c.Kind, with: other})
		}
		groups[at].paths = append(groups[at].paths, c.Path)
	}
	slices.SortStableFunc(groups, func(a, b collisionGroup) int { return cmp.Compare(a.kind, b.kind) })
	return groups
}

func (g collisionGroup) title() span {
	if g.kind == workspace.Conflict {
		return red.text("✗ conflicts with " + g.with)
	}
	return yellow.text("≈ overlaps " + g.with)
}

// heading is a rule with the worktree's name and branch at one end, and its git status at the other.
func (w *worktree) heading(width int) line {
	title := line{bold.text(w.Name)}
	if w.surveyed && w.Branch != w.Name {
		title = append(title, faint.text(" on "+cmp.Or(w.Branch, "no branch")))
	}
	if w.host != "" {
		title = append(title, faint.text(" on "+w.host))
	}
	return ruled(title, w.gitStatus(), width)
}

// gitStatus says how a worktree differs from its base, as in "2 ahead · 1 dirty".
func (w *worktree) gitStatus() line {
	if w.Missing {
		return line{red.text("missing")}
	}
	ifAny := func(count int, word string, colour style) span {
		if count == 0 {
			return span{}
		}
		return colour.textf("%d %s", count, word)
	}
	counts := dotted(
		ifAny(w.Ahead, "ahead", green),
		ifAny(w.Behind, "behind", plain),
		ifAny(len(w.Dirty), "dirty", yellow),
	)
	if len(counts) == 0 && w.surveyed {
		return line{faint.text("clean")}
	}
	return counts
}

func lockName(lock coord.LockInfo) string {
	if lock.Shared {
		return string(lock.Pattern) + " (shared)"
	}
	return string(lock.Pattern)
}

// writeWorktree writes in full what the rows of the agents' view have to cut short.
func (p *projectState) writeWorktree(doc *document, tree *worktree) {
	doc.add(tree.heading(doc.width)...)
	if !tree.elsewhere {
		doc.field("Path", cmp.Or(tree.Path, "gone"))
	}
	if tree.Base != tree.Branch {
		doc.add(append(label("Lands on"), plain.text(tree.Base))...)
	}
	if len(tree.Sessions) > 0 {
		doc.heading("SESSIONS")
	}
	for _, s := range tree.Sessions {
		lastSeen := faint.textf("seen %s ago", p.ago(s.LastActivity))
		var identity span
		if s.Name != "" || s.Current {
			identity = faint.textf("%s %s", s.Agent, s.ID)
		}
		doc.add(dotted(p.presence(s, anyWidth), identity, lastSeen)...)
	}
	for _, group := range tree.collisions {
		fileCount := faint.text(text.Count(len(group.paths), "file"))
		doc.add()
		doc.add(ruled(line{group.title()}, line{fileCount}, doc.width)...)
		doc.wrap(nil, plain.text(strings.Join(group.paths, "\n")))
	}
	if len(tree.locks) > 0 {
		doc.heading("LOCKS")
	}
	for _, lock := range tree.locks {
		doc.add(dotted(plain.text(lockName(lock)), idSpan(lock.Issue), faint.text(asWords(lock.State)))...)
	}
	for _, wait := range waitsFor(tree.locks) {
		doc.add(p.waitLine(wait)...)
	}
	if len(tree.Dirty) > 0 {
		doc.heading("NOT COMMITTED")
		doc.wrap(nil, plain.text(strings.Join(tree.Dirty, "\n")))
	}
}
