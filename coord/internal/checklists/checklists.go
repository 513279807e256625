package checklists

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo/checklist"
)

// Read returns a copy of the session's lists.
func Read(ctx context.Context, p *engine.Project) (*checklist.Lists, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (*checklist.Lists, error) { return p.Store.Checklists(t.Me.ID) })
}

// Change lets change edit the session's lists, and stores them unless it fails. No other change runs meanwhile.
func Change(ctx context.Context, p *engine.Project, change func(*checklist.Lists) error) error {
	var ended []session.ID
	me, err := engine.ReadAndRegister(ctx, p, func(t *engine.Txn) (session.ID, error) {
		ended = endedOwners(t)
		return t.Me.ID, nil
	})
	if err != nil {
		return err
	}
	for _, id := range ended {
		p.Store.DropChecklists(id)
	}
	return p.Store.ChangeChecklists(ctx, me, change)
}

// endedOwners finds the ended sessions that still have checklists, which can be dropped. It
// looks only when the caller is about to make its first, so that later changes stay cheap.
func endedOwners(t *engine.Txn) []session.ID {
	owners := t.Project.Store.ChecklistOwners()
	if slices.Contains(owners, t.Me.ID) {
		return nil
	}
	return slices.DeleteFunc(owners, func(id session.ID) bool {
		owner, _ := t.Sessions().Get(id)
		return !owner.Ended()
	})
}

// WithChecklist adds the items of one of the caller's lists to a handoff.
func WithChecklist(t *engine.Txn, handoff journal.Handoff, agent string) (journal.Handoff, error) {
	lists, err := t.Project.Store.Checklists(t.Me.ID)
	if err != nil {
		return handoff, err
	}
	items := lists.Items(agent)
	if len(items) == 0 && len(handoff.Items()) == 0 {
		return handoff, fault.New(fault.InvalidInput, "the checklist is empty").
			WithHint("add its steps with: td todo add TEXT")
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
