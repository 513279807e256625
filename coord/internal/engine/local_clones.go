package engine

import (
	"path/filepath"

	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/projectlist"
	"github.com/tandem/tandem/session"
)

// An agent's hooks leave their notes in the clone where it was started. Its sub-agents and forks are known only by
// those, so another clone of the team on this machine has to read them too, or it would take them for strangers.

// ListAmongLocalClones lets the team's other clones on this machine find this one.
func (p *Project) ListAmongLocalClones() error {
	list, err := projectlist.Open(p.Getenv)
	if err != nil {
		return err
	}
	return list.OfTeam(p.teamProject).Add(p.Home())
}

// recallOnThisMachine finds an actor's conversation in whichever of the team's clones here has the latest note of it.
func (p *Project) recallOnThisMachine(actor session.Actor) conversation.Conversation {
	latest := p.Store
	for _, other := range p.otherLocalClones() {
		if other.ConversationNotedAt(actor).After(latest.ConversationNotedAt(actor)) {
			latest = other
		}
	}
	return latest.Conversation(actor)
}

// otherLocalClones ignores a list that cannot be read, since this clone's own notes nearly always do.
func (p *Project) otherLocalClones() (others []*store.Store) {
	if p.teamProject == "" {
		return nil
	}
	list, err := projectlist.Open(p.Getenv)
	if err != nil {
		return nil
	}
	homes, _ := list.OfTeam(p.teamProject).Roots()
	for _, home := range homes {
		if home != p.Home() {
			others = append(others, store.New(store.Options{Dir: filepath.Join(home, store.DirName)}))
		}
	}
	return others
}
