package mcp

import (
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/workspace"
)

func (s *server) addLockTools() {
	addProjectTool(s, tool{
		name:        "file_lock",
		description: "Keep other agents, in every worktree, off files that you will edit. All are granted or none.",
		idempotent:  true,
	}, lock)
	addProjectTool(s, tool{
		name:        "file_unlock",
		description: "Release your locks; with no patterns, all of them.",
		idempotent:  true,
	}, unlock)
}

type lockArgs struct {
	Patterns []string `json:"patterns" jsonschema:"files, directories or globs"`
	Shared   bool     `json:"shared,omitempty" jsonschema:"allow other shared locks"`
	taskArgs
}

type lockResult struct {
	Patterns []workspace.Pattern `json:"locked"`
}

func lock(ctx context.Context, p *coord.Project, in lockArgs) (lockResult, error) {
	locks, err := p.Locks().Lock(ctx, coord.Lock{Patterns: in.Patterns, Issue: in.Task, Shared: in.Shared})
	return lockResult{patternsOf(locks)}, err
}

type unlockArgs struct {
	Patterns []string `json:"patterns,omitempty"`
	cwdArg
}

type unlockResult struct {
	Patterns []workspace.Pattern `json:"unlocked"`
}

func unlock(ctx context.Context, p *coord.Project, in unlockArgs) (unlockResult, error) {
	locks, err := p.Locks().Unlock(ctx, coord.Unlock{Patterns: in.Patterns})
	return unlockResult{patternsOf(locks)}, err
}

func patternsOf(locks []coord.LockInfo) []workspace.Pattern {
	patterns := make([]workspace.Pattern, len(locks))
	for i, lock := range locks {
		patterns[i] = lock.Pattern
	}
	return patterns
}
