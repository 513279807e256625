package schedule

import (
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

// Decide says what a run does next.
func Decide(s State) Plan {
	d := &decision{State: s, cautious: slices.ContainsFunc(s.Items, landingWasCutOff)}
	d.Children = slices.Clone(s.Children)
	d.Taken = map[todo.ID]bool{}
	maps.Copy(d.Taken, s.Taken)

	d.plan.Stop = s.stops()
	if !s.Aborted {
		for _, item := range s.Items {
			d.consider(item)
		}
	}
	idle := len(d.Children) == 0 && len(s.Landing) == 0 && len(d.plan.Land) == 0
	if idle {
		d.plan.End = d.reasonToEnd()
	}
	return d.plan
}

// decision is one call of Decide. Its Children and Taken grow with each start, so that later items see the slots
// that earlier ones took.
type decision struct {
	State
	plan Plan
	// cautious says that some issue's last landing was cut off.
	cautious bool
	// obstacles has whatever kept some issue from its next step.
	obstacles struct{ budget, maxIssues, pause, noAgent bool }
}

func (d *decision) consider(item Item) {
	if d.Holds[item.ID].Cause != 0 || d.underWay(item.ID) {
		return
	}
	// An attempt of this run that has no child is one whose ending could not be stored.
	if item.Need == Recover || item.Mine {
		item.Need = Recover
		d.add(Start{Item: item})
		return
	}
	if !d.canMeet(item) {
		return
	}
	if !d.Taken[item.ID] && !d.mayTakeAnother() {
		d.obstacles.maxIssues = true
		return
	}
	switch item.Need {
	case Land:
		d.land(item)
	case SetAside:
		d.take(Start{Item: item})
	case Check:
		if d.Winding == "" && d.hasSlotFor(Check) {
			d.take(Start{Item: item})
		}
	default:
		d.startAgent(item)
	}
}

func (d *decision) underWay(id todo.ID) bool {
	isItsChild := func(c Child) bool { return c.Issue == id }
	return slices.ContainsFunc(d.Children, isItsChild) || slices.Contains(d.Landing, id)
}

// canMeet reports whether the item's need is one for this run.
func (s State) canMeet(item Item) bool {
	switch item.Need {
	case Work, Check, Land, SetAside:
		return true
	case Review:
		return len(s.Reviewers) > 0 && !s.ReviewersGaveUp(item)
	default:
		return false
	}
}

func (d *decision) mayTakeAnother() bool {
	return d.Limits.MaxIssues == 0 || len(d.Taken) < d.Limits.MaxIssues
}

func (d *decision) hasSlotFor(need Need) bool {
	used := 0
	for _, child := range d.Children {
		if child.Need == need && !child.Exited {
			used++
		}
	}
	return used < d.Limits.Jobs
}

// cautiousBatch is the most issues to land together when their last landing was cut off. A landing that is stopped
// keeps nothing, so on a machine that keeps stopping, a large batch would never get through.
const cautiousBatch = 8

// landingWasCutOff includes the landing that a killed run left open, which is all that the next run sees at first.
func landingWasCutOff(item Item) bool {
	return item.LandingCutOff || (item.Need == Recover && item.Open.Role == attempt.Land)
}

// land adds an issue to the next landing. Whatever is approved while one landing runs goes into the next together.
// After a first Ctrl-C, the run still lands what its reviewers approve, and takes up nothing else.
func (d *decision) land(item Item) {
	wanted := d.Winding == "" || d.Taken[item.ID]
	full := d.cautious && len(d.plan.Land) >= cautiousBatch
	if wanted && !full && len(d.Landing) == 0 {
		d.Taken[item.ID] = true
		d.plan.Land = append(d.plan.Land, item.ID)
	}
}

func (d *decision) startAgent(item Item) {
	if d.Winding != "" || !d.hasSlotFor(item.Need) {
		return
	}
	if d.overBudget() {
		d.obstacles.budget = true
		return
	}
	candidates := d.candidatesFor(item)
	chosen, found := d.choose(item, candidates)
	switch {
	case found:
		d.take(Start{Item: item, Agent: chosen})
	case len(candidates) > 0:
		d.obstacles.pause = true
	default:
		d.obstacles.noAgent = true
	}
}

func (s State) overBudget() bool { return s.Limits.Budget > 0 && s.Spent >= s.Limits.Budget }

func (d *decision) take(start Start) {
	d.Taken[start.Item.ID] = true
	d.add(start)
}

func (d *decision) add(start Start) {
	d.plan.Start = append(d.plan.Start, start)
	d.Children = append(d.Children, Child{Issue: start.Item.ID, Need: start.Item.Need, Agent: start.Agent})
}

// reasonToEnd is for a run that has nothing under way and nothing to start. It is "" if the run is to wait.
func (d *decision) reasonToEnd() Reason {
	switch {
	case d.Winding != "":
		return d.Winding
	case d.obstacles.budget, d.Watch && d.overBudget():
		return Budget
	case d.obstacles.pause, d.holdsFor(Retrying):
		return ""
	case d.obstacles.noAgent:
		return NoAgent
	case d.awaitsAnotherRun():
		return ""
	case d.obstacles.maxIssues:
		return MaxIssues
	case d.Watch && (d.mayTakeAnother() || d.anyTakenIsLeft()):
		return ""
	case d.holdsFor(OnRedBase):
		return RedBase
	case d.holdsFor(Stuck):
		return Failed
	}
	left := d.Leftovers()
	switch {
	case len(left.Blocked) > 0:
		return SomeBlocked
	case len(left.Waiting) > 0:
		return Waiting
	case !d.mayTakeAnother() && (d.Watch || left.NotStarted > 0):
		return MaxIssues
	default:
		return Drained
	}
}

func (s State) holdsFor(cause Cause) bool {
	return slices.ContainsFunc(s.Items, func(item Item) bool { return s.Holds[item.ID].Cause == cause })
}

func (s State) anyTakenIsLeft() bool {
	return slices.ContainsFunc(s.Items, func(item Item) bool { return s.Taken[item.ID] })
}

// awaitsAnotherRun reports whether another run has an issue that this one took, or one that others wait for.
// Ending now would leave the rest of the backlog to that run alone. Any issue of a run in another clone counts,
// since if that machine has died, somebody must be there when its lease ends.
func (d *decision) awaitsAnotherRun() bool {
	busy := map[todo.ID]bool{}
	for _, item := range d.Items {
		if item.Need == Busy && d.Taken[item.ID] {
			return true
		}
		busy[item.ID] = item.Need == Busy
	}
	waitsForBusy := func(item Item) bool {
		return item.Elsewhere || slices.ContainsFunc(item.After, func(id todo.ID) bool { return busy[id] })
	}
	return d.mayTakeAnother() && slices.ContainsFunc(d.Items, waitsForBusy)
}
