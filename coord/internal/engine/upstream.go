package engine

import (
	"context"

	"github.com/tandem/tandem/internal/git"
)

// Side says which of a local base and its upstream has a commit that the other lacks.
type Side int

// The sides.
const (
	BothOrNeither Side = iota
	OnlyLocal
	OnlyUpstream
)

// WhereIs looks for a commit in the local base and in its upstream. It starts no process if the two are alike.
func (b Base) WhereIs(ctx context.Context, repo *git.Repo, commit string) Side {
	if b.Upstream.Tip == "" || b.Upstream.Tip == b.Local || commit == "" {
		return BothOrNeither
	}
	// Git fails on a commit that it has collected as garbage, and no branch has such a commit.
	local, _ := repo.IsAncestor(ctx, commit, b.Local)
	upstream, _ := repo.IsAncestor(ctx, commit, b.Upstream.Tip)
	switch {
	case local == upstream:
		return BothOrNeither
	case local:
		return OnlyLocal
	default:
		return OnlyUpstream
	}
}
