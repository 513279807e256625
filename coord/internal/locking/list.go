package locking

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
)

// List returns the locks that bind, in order of pattern. With withStale it returns the others too.
func List(ctx context.Context, p *engine.Project, withStale bool) ([]api.LockInfo, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.LockInfo, error) {
		infos := t.LockInfos(t.Locks().Held())
		if !withStale {
			infos = slices.DeleteFunc(infos, func(info api.LockInfo) bool { return info.State == api.LockStale })
		}
		slices.SortStableFunc(infos, func(a, b api.LockInfo) int { return cmp.Compare(a.Pattern, b.Pattern) })
		addWaiters(t, infos)
		return infos, nil
	})
}
