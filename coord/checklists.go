package coord

import (
	"context"

	"github.com/tandem/tandem/coord/internal/checklists"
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
	return checklists.Read(ctx, c.p.engine)
}

// Change stores what change makes of the session's lists, unless it fails. No
// other change runs meanwhile.
func (c Checklists) Change(ctx context.Context, change func(*checklist.Lists) error) error {
	return checklists.Change(ctx, c.p.engine, change)
}
