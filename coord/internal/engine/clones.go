package engine

import (
	"strings"

	"github.com/tandem/tandem/session"
)

// In a team, a worktree's key starts with its clone's id, as in "1a2b3c:parser". Git allows no colon in a worktree's
// name. The keys of the clone in which the history began have no id, as they had none while it was alone.

// InTeam reports whether the clone shares its history with others. It uses no network.
func (p *Project) InTeam() bool {
	membership, _ := p.Store.Membership() // if that cannot be read, every transaction says so
	return membership.URL != ""
}

// WorktreeKey is the key of one of this clone's worktrees, given git's name for it or [session.MainWorktree].
func (p *Project) WorktreeKey(name session.Worktree) session.Worktree {
	if p.keyPrefix == "" {
		return name
	}
	return session.Worktree(p.keyPrefix) + ":" + name
}

// SplitWorktree returns the clone's id in a key, which is empty for the founding clone, and the worktree's name there.
func SplitWorktree(key session.Worktree) (clone string, name session.Worktree) {
	clone, rest, hasClone := strings.Cut(string(key), ":")
	if !hasClone {
		return "", key
	}
	return clone, session.Worktree(rest)
}

// IsElsewhere reports whether a worktree is another clone's. Then nothing on this disk says whether it still exists.
func (p *Project) IsElsewhere(key session.Worktree) bool {
	clone, _ := SplitWorktree(key)
	return key != "" && clone != p.keyPrefix
}
