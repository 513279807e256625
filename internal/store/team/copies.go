package team

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// A copy of a member's directory has that member's id. The two would take each other's claims for their own, and each
// other's worktrees for gone. So a clone notes where it is, and one that finds itself somewhere else looks there.

func (f *Finder) homePath() string { return filepath.Join(f.Dirs.Backup, "team-home") }

// noteHome ignores a failure, as in a sandbox, since the next command tries again.
func (f *Finder) noteHome() { _ = atomicfile.WriteUnsynced(f.homePath(), []byte(f.Dirs.Backup)) }

// arrivedFrom gives the clone an id of its own, if the one that it has still belongs to the directory that it came
// from. A clone that was moved keeps its id.
func (f *Finder) arrivedFrom(home string, membership Membership) Membership {
	if !f.isCopyOf(home, membership.Clone) {
		f.noteHome()
		return membership
	}
	// The id follows from the place, so commands that start at once agree on it, and so do those that cannot save it.
	sum := sha256.Sum256([]byte(membership.Clone + f.Dirs.Backup))
	membership.Clone, membership.Founder = fmt.Sprintf("%x", sum[:3]), false
	_ = f.Save(membership)
	return membership
}

// isCopyOf reports whether another directory has a clone's id. This one may have two paths, as through a bind mount.
func (f *Finder) isCopyOf(home, clone string) bool {
	if home == "" || disk.SameFile(home, f.Dirs.Backup) {
		return false
	}
	original, _ := readMembership(filepath.Join(home, membershipFile))
	return original.Clone == clone
}
