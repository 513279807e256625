package tui

import (
	"cmp"
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// anyWidth is for a name that need not be shortened.
const anyWidth = math.MaxInt32

// nameWithin names a session in at most width cells: "you", its own name, or else its agent and its id, as in
// "codex ses_3f9a12". Where that is too long, it is the id alone, which is what the command line shows and takes.
// recordedKind, which may be empty, stands in for the agent of a session that has ended.
func (p *projectState) nameWithin(id session.ID, recordedKind session.Kind, width int) span {
	s := p.sessions[id]
	if s.Current {
		return bold.text("you")
	}
	agent, _, _ := strings.Cut(string(cmp.Or(s.Agent, recordedKind)), "-")
	name := cmp.Or(s.Name, strings.TrimSpace(agent+" "+string(id)))
	if ansi.StringWidth(name) > width {
		name = string(id)
	}
	return plain.text(ansi.Truncate(name, max(1, width), "…"))
}

func (p *projectState) sessionLabel(id session.ID) span { return p.nameWithin(id, "", anyWidth) }

func (p *projectState) sessionName(id session.ID) string { return p.sessionLabel(id).text }

func (p *projectState) author(e *journal.Entry) span {
	return p.nameWithin(e.Session, e.Agent, anyWidth)
}

// marked is a session's name between a mark and a suffix. Only the name is cut to make it fit.
func (p *projectState) marked(colour style, mark string, id session.ID, suffix string, width int) span {
	room := width - ansi.StringWidth(mark+suffix)
	return colour.text(mark + p.nameWithin(id, "", room).text + suffix)
}

// presence names a session, with a mark for whether its agent is alive.
func (p *projectState) presence(s coord.SessionInfo, width int) span {
	if s.Stale {
		return p.marked(red, "○ ", s.ID, " (stale)", width)
	}
	return p.marked(green, "● ", s.ID, "", width)
}

// holder is like presence, for the session that holds an issue. It is empty if nobody does.
func (p *projectState) holder(issue *todo.Issue, width int) span {
	if !issue.Claim.Held() {
		return span{}
	}
	id := issue.Claim.Session
	s, listed := p.sessions[id]
	if listed && !s.Stale {
		return p.withHost(p.presence(s, width), id, width)
	}
	if issue.Status == todo.InProgress {
		return p.presence(coord.SessionInfo{ID: id, Stale: true}, width)
	}
	// An agent that left after it submitted, or after it asked, is no cause for alarm.
	return p.marked(faint, "○ ", id, "", width)
}

// withHost adds the machine to the name of another clone's session, if there is room.
func (p *projectState) withHost(name span, id session.ID, width int) span {
	host := p.team.hosts[id]
	longer := name.text + " on " + host
	if host != "" && ansi.StringWidth(longer) <= width {
		name.text = longer
	}
	return name
}
