package engine

import (
	"fmt"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
)

// InTeam reports whether the clone shares its history with others. It uses no network.
func (p *Project) InTeam() bool {
	membership, _ := p.Store.Membership() // if that cannot be read, every transaction says so
	return membership.URL != ""
}

// WorktreeKey is the key of one of this clone's worktrees, given git's name for it or [session.MainWorktree].
func (p *Project) WorktreeKey(name session.Worktree) session.Worktree { return name.In(p.keyPrefix) }

// IsElsewhere reports whether a worktree is another clone's. Then nothing on this disk says whether it still exists.
func (p *Project) IsElsewhere(key session.Worktree) bool {
	clone, _ := key.Split()
	return key != "" && clone != p.keyPrefix
}

// IsGone reports whether a worktree was this clone's, and git no longer lists it.
func (p *Project) IsGone(key session.Worktree) bool {
	_, listed := p.ListedWorktree(key)
	return !listed && !p.IsElsewhere(key)
}

// ListedWorktree finds one of this clone's worktrees, even if its files are missing.
func (p *Project) ListedWorktree(key session.Worktree) (git.Worktree, bool) {
	if p.Repo == nil || p.IsElsewhere(key) {
		return git.Worktree{}, false
	}
	_, name := key.Split()
	return p.Repo.Worktree(string(name))
}

// PlaceOf says where a worktree is, for a message: its directory or, in another clone, its name there. It is empty if
// the worktree is gone.
func (p *Project) PlaceOf(key session.Worktree) string {
	if !p.IsElsewhere(key) {
		return p.RootOf(key)
	}
	return placeInTeam(key)
}

// placeInTeam says where a worktree is, in words that are true in every clone.
func placeInTeam(key session.Worktree) string {
	clone, name := key.Split()
	where := "clone " + clone
	if clone == "" {
		where = "the team's first clone"
	}
	if key.IsMain() {
		return where
	}
	return fmt.Sprintf("%s (%s)", name, where)
}
