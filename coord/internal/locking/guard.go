package locking

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/workspace"
)

// inTheWay keeps, of the locks on something, those that keep the caller from
// changing it. Shared ones do not if the caller has a share.
func inTheWay(t *engine.Txn, path string, locks []workspace.Lock) []api.Obstacle {
	sharing := slices.ContainsFunc(locks, t.MayUseLock)
	var obstacles []api.Obstacle
	for _, held := range locks {
		if (!held.Shared || !sharing) && !t.MayUseLock(held) && t.LockBinds(held) {
			obstacles = append(obstacles, t.Obstacle(path, held))
		}
	}
	return obstacles
}

// ObstaclesTo checks files that are named from the worktree's root.
func ObstaclesTo(t *engine.Txn, files ...string) []api.Obstacle {
	obstacles := []api.Obstacle{}
	for _, file := range files {
		obstacles = append(obstacles, inTheWay(t, file, t.Locks().Covering(file, t.Project.LetterCase()))...)
	}
	return obstacles
}

// Guard returns the other sessions' locks on these files and directories. Paths
// outside the project have none.
func Guard(ctx context.Context, p *engine.Project, paths []string) ([]api.Obstacle, error) {
	places := slices.DeleteFunc(p.Places(paths), func(pl engine.Place) bool { return pl.Root == "" })
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Obstacle, error) {
		obstacles := []api.Obstacle{}
		for _, pl := range places {
			if pattern, err := pl.Pattern(); err == nil && (pl.Directory || strings.Contains(pl.Rest, "*")) {
				locks := t.Locks().Overlapping(workspace.Lock{Pattern: pattern}, p.LetterCase())
				obstacles = append(obstacles, inTheWay(t, string(pattern), locks)...)
			} else {
				obstacles = append(obstacles, ObstaclesTo(t, pl.File())...)
			}
		}
		return obstacles, nil
	})
}

// GuardStaged is Guard for the files that the next commit would change.
func GuardStaged(ctx context.Context, p *engine.Project) ([]api.Obstacle, error) {
	here, ok := p.PresentWorktree(p.CurrentWorktree())
	if !ok {
		return nil, fault.New(fault.Git, "nothing is staged outside a git worktree")
	}
	files, err := p.Repo.StagedFiles(ctx, here, p.Getenv("GIT_INDEX_FILE"))
	if err != nil {
		return nil, err
	}
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Obstacle, error) { return ObstaclesTo(t, files...), nil })
}
