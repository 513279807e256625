package coord

import (
	"context"
	"slices"
	"strconv"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo/checklist"
)

// Checklists keeps the caller's checklists for as long as its session lasts. They
// are no part of the history. The list with the empty name is the agent's own;
// its sub-agents name theirs.
type Checklists struct{ p *Project }

// Checklists returns the handle.
func (p *Project) Checklists() Checklists { return Checklists{p} }

// Read returns a copy of the session's lists.
func (c Checklists) Read(ctx context.Context) (*checklist.Lists, error) {
	return read(ctx, c.p, func(t *txn) (*checklist.Lists, error) { return c.p.store.Checklists(t.me.ID) })
}

// Change stores what change makes of the session's lists, unless it fails. No
// other change runs meanwhile.
func (c Checklists) Change(ctx context.Context, change func(*checklist.Lists) error) error {
	var ended []session.ID
	me, err := announce(ctx, c.p, func(t *txn) (session.ID, error) {
		ended = t.outlivedChecklists()
		return t.me.ID, nil
	})
	if err != nil {
		return err
	}
	for _, id := range ended {
		c.p.store.DropChecklists(id)
	}
	return c.p.store.ChangeChecklists(ctx, me, change)
}

// outlivedChecklists finds those of ended sessions, when a new one is to be made.
func (t *txn) outlivedChecklists() []session.ID {
	owners := t.p.store.ChecklistOwners()
	if slices.Contains(owners, t.me.ID) {
		return nil
	}
	return slices.DeleteFunc(owners, func(id session.ID) bool {
		owner, _ := t.Sessions().Get(id)
		return !owner.Ended()
	})
}

// leaveChecklist tells a successor of the steps that end with its predecessor,
// since a change of branch is not meant as a fresh start.
func (t *txn) leaveChecklist(of session.ID) {
	checklists, err := t.p.store.Checklists(of)
	if err != nil {
		return
	}
	var pending []string
	for _, item := range checklists.Items("") {
		if item.Status == checklist.Pending {
			pending = append(pending, strconv.Quote(text.Clip(text.Line(item.Content), 120)))
		}
	}
	if len(pending) > 0 {
		t.warn("the checklist ended with session %s; still pending were: %s", of, joinFirst(20, pending, ", "))
	}
}

// withChecklist adds the items of one of the caller's lists to a handoff.
func (t *txn) withChecklist(handoff journal.Handoff, agent string) (journal.Handoff, error) {
	lists, err := t.p.store.Checklists(t.me.ID)
	if err != nil {
		return handoff, err
	}
	items := lists.Items(agent)
	if len(items) == 0 && len(handoff.Items()) == 0 {
		return handoff, fault.New(fault.InvalidInput, "the checklist is empty").WithHint("add its steps with: td todo add TEXT")
	}
	for _, item := range items {
		if item.Status == checklist.Completed {
			handoff.Done = append(slices.Clip(handoff.Done), item.Content)
		} else {
			handoff.Remaining = append(slices.Clip(handoff.Remaining), item.Content)
		}
	}
	return handoff, nil
}
