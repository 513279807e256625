package tui

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// team is what is known of the clones that share the project. It is empty for a clone that is alone.
type team struct {
	member bool
	// offline is why the database was not heard, the last time that it was asked.
	offline error
	// hosts has the machine of each session that has been seen alive in another clone.
	hosts map[session.ID]string
}

// teamPause is the time between two questions to a team's database, about whether it is there and who is alive.
const teamPause = 5 * time.Second

// reader is the project to read from. While the database is away that is the replica, so that no read waits for it.
func (m *model) reader() *coord.Project {
	if m.team.offline != nil {
		return m.project.Replica()
	}
	return m.project
}

// watchTeam asks about the team again and again. For a clone that is alone, that uses no network.
func (m *model) watchTeam() tea.Cmd {
	return inBackground(m, m.project.Teams().Status, func(status coord.Team, err error) tea.Cmd {
		wasOffline := m.team.offline != nil
		m.team.update(status, err)
		m.agents.update()
		pause := m.interval
		if m.team.member {
			pause = min(pause, teamPause)
		}
		again := after(pause, m.watchTeam)
		if wasOffline && err == nil {
			return tea.Batch(m.refreshNow(), again)
		}
		return again
	})
}

// readTeam asks about the team once.
func (m *model) readTeam(ctx context.Context) { m.team.update(m.project.Teams().Status(ctx)) }

func (t *team) update(status coord.Team, err error) {
	t.offline = err
	if err != nil {
		t.member = true
		return
	}
	t.member = status.Member
	if t.hosts == nil {
		t.hosts = map[session.ID]string{}
	}
	for _, clone := range status.Clones {
		if clone.Current {
			continue
		}
		for _, s := range clone.Sessions {
			t.hosts[s.ID] = clone.Host
		}
	}
}

// warning says that what is shown may be out of date, and why. It is empty while the database answers.
func (t *team) warning() span {
	if t.offline == nil {
		return span{}
	}
	return yellow.text("Showing this clone's replica: " + fault.From(t.offline).Message)
}
