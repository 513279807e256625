package digest

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/sessions"
	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// deadHolders lists the issues that are still held by an agent that died.
func deadHolders(t *engine.Txn) []api.Holding {
	var dead []api.Holding
	for _, issue := range t.Issues().UnderWay() {
		departure, gone := sessions.DepartureOf(t, &issue)
		if gone && departure.Died() {
			dead = append(dead, sessions.HoldingOf(t, &issue, issue.Claim.Session))
		}
	}
	return dead
}

// addTakeover adds the stale holder from which a record took an issue, if that holder had died.
func (c *collector) addTakeover(record store.Record, issue *todo.Issue, takeover journal.Entry) {
	changed := slices.IndexFunc(record.Changes, func(change store.Change) bool {
		return change.Table == store.IssueTable && change.Key == string(issue.ID)
	})
	if changed < 0 {
		return
	}
	// Was has only the fields that the record changed, and to carry on with an issue in progress leaves its status.
	was := gjson.ParseBytes(record.Changes[changed].Was)
	status := cmp.Or(todo.Status(was.Get("status").Str), todo.InProgress)
	if status != todo.InProgress || !was.Get("claim").Exists() {
		return
	}
	holding := sessions.HoldingOf(c.t, issue, takeover.StaleHolder)
	later := func(entry journal.Entry) bool { return entry.At.After(takeover.At) }
	departure := talk.Departure{
		Dismissed: sessions.WasDismissed(c.t, issue.ID, takeover.StaleHolder),
		Claim:     todo.Claim{Session: takeover.StaleHolder, Phase: todo.Phase(was.Get("claim.phase").Str)},
		LastSeen:  holding.LastActivity,
		Timeline:  slices.DeleteFunc(c.t.Entries().Of(issue.ID), later),
	}
	if departure.Died() {
		c.Died = append(c.Died, holding)
	}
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
