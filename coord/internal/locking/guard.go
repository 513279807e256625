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

// Guard returns the other sessions' locks on these files, directories and globs. Paths outside the project have none.
func Guard(ctx context.Context, p *engine.Project, paths []string) ([]api.Obstacle, error) {
	places := slices.DeleteFunc(p.Places(paths), func(place engine.Place) bool { return place.Root == "" })
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Obstacle, error) {
		obstacles := []api.Obstacle{}
		for _, place := range places {
			obstacles = append(obstacles, obstaclesAt(t, place)...)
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

// ObstaclesTo returns the locks that keep the caller from changing files, which are named from the worktree's root.
func ObstaclesTo(t *engine.Txn, files ...string) []api.Obstacle {
	obstacles := []api.Obstacle{}
	for _, file := range files {
		locks := t.Locks().Covering(file, t.Project.LetterCase())
		obstacles = append(obstacles, obstaclesAmong(t, locks, file)...)
	}
	return obstacles
}

// obstaclesAt checks a directory or a glob against every lock that overlaps it, and anything else as one file.
func obstaclesAt(t *engine.Txn, place engine.Place) []api.Obstacle {
	severalFiles := place.Directory || strings.Contains(place.Rest, "*")
	pattern, err := place.Pattern()
	if err != nil || !severalFiles {
		return ObstaclesTo(t, place.File())
	}
	locks := t.Locks().Overlapping(workspace.Lock{Pattern: pattern}, t.Project.LetterCase())
	return obstaclesAmong(t, locks, string(pattern))
}

// obstaclesAmong asks [workspace.Guard] which of the locks on a path keep the caller out.
func obstaclesAmong(t *engine.Txn, locks []workspace.Lock, path string) []api.Obstacle {
	var obstacles []api.Obstacle
	for _, lock := range workspace.Guard(t.HeldLocks(locks)) {
		obstacles = append(obstacles, t.Obstacle(path, lock))
	}
	return obstacles
}
