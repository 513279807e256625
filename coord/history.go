package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/undoing"
)

// History looks back over what the caller has done, and takes it back.
type History struct{ p *Project }

// History returns the handle.
func (p *Project) History() History { return History{p} }

// Last returns the caller's latest commands, at most limit of them, the newest first.
func (h History) Last(ctx context.Context, limit int) ([]Deed, error) {
	return undoing.Last(ctx, h.p.engine, limit)
}

// Undo takes back the caller's last command that is not yet undone, and
// returns it. It refuses if someone has built on it, and it takes nobody
// off an issue's implementers.
func (h History) Undo(ctx context.Context) (Deed, error) {
	return undoing.Undo(ctx, h.p.engine)
}

// Deed is one command that the caller ran.
type Deed = api.Deed
