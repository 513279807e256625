package digest

import (
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/sessions"
	"github.com/tandem/tandem/internal/store"
)

// deadHolders lists the issues that are still held by an agent that died.
func deadHolders(t *engine.Txn) []api.Holding {
	var dead []api.Holding
	for _, issue := range t.Issues().UnderWay() {
		if sessions.HolderDied(t, &issue) {
			dead = append(dead, sessions.HoldingOf(t, &issue, issue.Claim.Session))
		}
	}
	return dead
}

func deathKey(holding api.Holding) string { return string(holding.Session) + " " + string(holding.ID) }

// diedSince leaves out the deaths that are known to be from before a time. Nothing records when an agent dies,
// so those are only the ones that an earlier look had found by then.
func diedSince(dead []api.Holding, since time.Time, last store.Look) []api.Holding {
	return slices.DeleteFunc(slices.Clone(dead), func(holding api.Holding) bool {
		return last.At.Before(since) && slices.Contains(last.Deaths, deathKey(holding))
	})
}

// addDeaths adds the agents that still hold their issues, and then leaves out every death that the reader knows of.
func (c *collector) addDeaths(dead []api.Holding, known []string) {
	c.Died = slices.DeleteFunc(append(c.Died, dead...), func(holding api.Holding) bool {
		return slices.Contains(known, deathKey(holding))
	})
}
