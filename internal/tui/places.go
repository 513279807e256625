package tui

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// survey is what git said of the worktrees, which comes later than the overview.
type survey struct {
	coord.Survey
	conflicts int
	// endangered are the issues whose worktree has a conflict ahead of it.
	endangered map[todo.ID]bool
}

func newSurvey(found coord.Survey) survey {
	s, names := survey{Survey: found, endangered: map[todo.ID]bool{}}, map[string]bool{}
	for _, c := range s.Collisions {
		if c.Kind == workspace.Conflict {
			s.conflicts++
			names[c.A], names[c.B] = true, true
		}
	}
	for _, w := range s.Workspaces {
		for _, issue := range w.Issues {
			// To be the base that others conflict with endangers nothing.
			s.endangered[issue.ID] = names[w.Name] && (w.Branch != w.Base || len(w.Dirty) > 0)
		}
	}
	return s
}

// place is a worktree, and all that goes on in it.
type place struct {
	coord.WorkspaceInfo
	// surveyed is false if only its sessions tell of it.
	surveyed bool
	locks    []coord.LockInfo
	clashes  []clash
}

// clash is the files in which a worktree meets another in one way.
type clash struct {
	kind  workspace.CollisionKind
	with  string
	paths []string
}

// places joins the survey to the sessions, which are fresher than its own.
func (w *world) places() []*place {
	var places []*place
	at := func(path string) *place {
		i := slices.IndexFunc(places, func(p *place) bool { return p.Path == path })
		if i < 0 {
			i, places = len(places), append(places, &place{WorkspaceInfo: coord.WorkspaceInfo{Path: path, Name: filepath.Base(cmp.Or(path, "elsewhere"))}})
		}
		return places[i]
	}
	for _, info := range w.survey.Workspaces {
		info.Sessions = nil
		places = append(places, &place{WorkspaceInfo: info, surveyed: true, clashes: w.survey.clashesOf(info.Name)})
	}
	for _, s := range w.overview.Sessions {
		if !s.Current || len(s.Issues) > 0 {
			p := at(s.Worktree)
			p.Sessions = append(p.Sessions, s)
		}
	}
	for _, lock := range w.survey.Locks {
		p := at(lock.Worktree)
		p.locks = append(p.locks, lock)
	}
	for _, p := range places {
		// In order of arrival, so that rows do not jump about as sessions take turns.
		slices.SortFunc(p.Sessions, func(a, b coord.SessionInfo) int { return a.Started.Compare(b.Started) })
	}
	return places
}

// clashesOf puts the conflicts before the overlaps.
func (s *survey) clashesOf(name string) (clashes []clash) {
	for _, c := range s.Collisions {
		other, involved := map[string]string{c.A: c.B, c.B: c.A}[name]
		if !involved {
			continue
		}
		i := slices.IndexFunc(clashes, func(known clash) bool { return known.kind == c.Kind && known.with == other })
		if i < 0 {
			i, clashes = len(clashes), append(clashes, clash{kind: c.Kind, with: other})
		}
		clashes[i].paths = append(clashes[i].paths, c.Path)
	}
	slices.SortStableFunc(clashes, func(a, b clash) int { return cmp.Compare(a.kind, b.kind) })
	return clashes
}

func (c clash) verb() span {
	if c.kind == workspace.Conflict {
		return red.on("✗ conflicts with " + c.with)
	}
	return yellow.on("≈ overlaps " + c.with)
}

// standing is how a worktree differs from its base.
func (p *place) standing() line {
	count := func(n int, i ink, word string) span {
		if n == 0 {
			return span{}
		}
		return i.f("%d %s", n, word)
	}
	switch l := joined(" · ", count(p.Ahead, green, "ahead"), count(p.Behind, plain, "behind"), count(len(p.Dirty), yellow, "dirty")); {
	case p.Missing:
		return line{red.on("missing")}
	case len(l) == 0 && p.surveyed:
		return line{faint.on("clean")}
	default:
		return l
	}
}

func (p *place) title() line {
	if p.Branch == p.Name || !p.surveyed {
		return line{bold.on(p.Name)}
	}
	return line{bold.on(p.Name), faint.on(" on " + cmp.Or(p.Branch, "no branch"))}
}

func lockName(lock coord.LockInfo) string {
	if lock.Shared {
		return string(lock.Pattern) + " (shared)"
	}
	return string(lock.Pattern)
}

// writePlace lists all that the rows of the agents' view have to cut short.
func (w *world) writePlace(doc *document, p *place) {
	doc.add(rule(p.title(), p.standing(), doc.width)...)
	doc.wrap(label("Path"), plain.on(cmp.Or(p.Path, "gone")))
	if p.Base != p.Branch {
		doc.add(append(label("Lands on"), plain.on(p.Base))...)
	}
	if len(p.Sessions) > 0 {
		doc.heading("SESSIONS")
	}
	for _, s := range p.Sessions {
		doc.add(joined(" · ", w.presence(s), plain.on(string(s.Agent)), faint.on(string(s.ID)), faint.f("seen %s ago", w.since(s.LastActivity)))...)
	}
	for _, c := range p.clashes {
		doc.add()
		doc.add(rule(line{c.verb()}, line{faint.on(text.Count(len(c.paths), "file"))}, doc.width)...)
		doc.wrap(nil, plain.on(strings.Join(c.paths, "\n")))
	}
	if len(p.locks) > 0 {
		doc.heading("LOCKS")
	}
	for _, lock := range p.locks {
		doc.add(joined(" · ", plain.on(lockName(lock)), blue.on(string(lock.Issue)), faint.on(strings.ReplaceAll(string(lock.State), "_", " ")))...)
	}
	if len(p.Dirty) > 0 {
		doc.heading("NOT COMMITTED")
		doc.wrap(nil, plain.on(strings.Join(p.Dirty, "\n")))
	}
}

func (w *world) presence(s coord.SessionInfo) span {
	if s.Stale {
		return red.on("○ " + w.who(s.ID, "").text + " (stale)")
	}
	return green.on("● " + w.who(s.ID, "").text)
}
