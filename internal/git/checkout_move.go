package git

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// moveScript fast-forwards a branch that is checked out.
//
// `git merge --ff-only` will not do. It unlocks the index before it moves the
// branch, and a person's commit in between takes in the landing's files. This script
// holds the index's lock throughout, and works on a copy until the branch has moved.
//
// It is one child process so that it finishes even if td is killed. Git runs it as
// an alias, in the POSIX shell that git has on every system. If it fails after
// taking the lock, it leaves the lock for Lander.settle, which puts the files back.
const moveScript = `!move() {
	branch=$1 from=$2 to=$3 index=$4 copy=$5 mark=$6 paused=$7
	(set -C && : >"$index.lock") || [ "$(cat "$index.lock")" = "$paused" ] || exit 75
	echo "$mark" >"$index.lock" || { rm -f "$index.lock"; exit 1; }
	if [ "$(git rev-parse HEAD --symbolic-full-name HEAD)" != "$(printf '%s\n' "$from" "$branch")" ]; then
		rm -f "$index.lock"
		exit 76
	fi

	cp -p "$index" "$copy" || [ ! -e "$index" ] || exit
	GIT_INDEX_FILE=$copy git update-index -q --unmerged --ignore-submodules --refresh >/dev/null
	GIT_INDEX_FILE=$copy git read-tree -m -u --no-recurse-submodules "$from" "$to" || exit
	git update-ref ORIG_HEAD "$from" || exit
	git update-ref -m 'td land' "$branch" "$to" "$from" || exit
	mv -f "$copy" "$index" || exit

	# git commit reads the index just before it asks for the lock. One that has read
	# the old index must find the lock still taken, or it would undo the landing.
	sleep 0.1
	rm -f "$index.lock"
	# Descriptor 3 is the lock that the next landing waits for. A server that the
	# hook starts must not inherit it.
	git hook run --ignore-missing post-merge -- 0 3>&-
	exit 0
}; move`

// The statuses with which moveScript exits when it has changed nothing.
const (
	exitIndexLocked = 75
	exitHeadMoved   = 76
)

// lockMark is the content of an index.lock that moveScript made.
const lockMark = "held by td land"

// checkoutMove is a Move of a branch that a worktree has checked out.
type checkoutMove struct {
	Move
	repo     *Repo
	checkout Worktree
	changes  []treeChange
}

func (c *checkoutMove) git() command { return c.repo.in(c.checkout) }

func (c *checkoutMove) file(path string) string { return filepath.Join(c.checkout.Root, path) }

func (c *checkoutMove) index() string { return filepath.Join(c.checkout.GitDir, "index") }

// indexLock is the file that git, or a landing, makes while it changes a worktree's index.
func indexLock(w Worktree) string { return filepath.Join(w.GitDir, "index.lock") }

// workDir holds the new index and the old files for as long as the move lasts.
func (c *checkoutMove) workDir() string { return filepath.Join(c.checkout.GitDir, "td-move") }

func (c *checkoutMove) newIndex() string { return filepath.Join(c.workDir(), "index") }

// oldFile is where keepOldFiles puts its link to a file.
func (c *checkoutMove) oldFile(path string) string {
	return filepath.Join(c.workDir(), fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
}

// run moves the branch, its index and its files, with a command that is to outlive
// this process.
func (c *checkoutMove) run(ctx context.Context, git command) error {
	if err := c.keepOldFiles(); err != nil {
		return c.repo.writeFailed(err)
	}
	git = git.configured("alias.fast-forward="+moveScript, "core.fsmonitor=false")
	// An editor's `git status` holds the index's lock for a moment at any time.
	const attempts, pause = 20, 100 * time.Millisecond
	var err error
	for range attempts {
		err = git.run(ctx, "fast-forward",
			branchPrefix+c.Branch, c.From, c.To, c.index(), c.newIndex(), lockMark, pauseMark)
		if exitStatus(err) == exitHeadMoved {
			return ErrBranchMoved
		}
		if exitStatus(err) != exitIndexLocked {
			return err
		}
		time.Sleep(pause)
	}
	if !disk.Exists(indexLock(c.checkout)) {
		return err
	}
	return fault.New(fault.Git, "another git command is at work in %s", c.checkout.Root).
		WithHint("land again when it has finished; if none is running, first delete %s", indexLock(c.checkout))
}

// keepOldFiles makes a hard link to each file that git is about to replace, so that
// it can be put back on a disk with no space left. Where a link cannot be made,
// undo has git write the file again.
func (c *checkoutMove) keepOldFiles() error {
	if err := os.RemoveAll(c.workDir()); err != nil {
		return err
	}
	if err := os.Mkdir(c.workDir(), 0o777); err != nil {
		return err
	}
	for _, change := range c.changes {
		info, err := os.Lstat(c.file(change.path))
		if err == nil && info.Mode().IsRegular() && !change.added() {
			_ = os.Link(c.file(change.path), c.oldFile(change.path))
		}
	}
	return nil
}

// holdsIndexLock reports that moveScript took the index's lock and has not let go.
func (c *checkoutMove) holdsIndexLock() bool {
	content, err := os.ReadFile(indexLock(c.checkout))
	return err == nil && string(content) == lockMark+"\n"
}

// release removes what the move keeps in the git directory.
func (c *checkoutMove) release() error {
	var err error
	if c.holdsIndexLock() {
		err = os.Remove(indexLock(c.checkout))
	}
	return errors.Join(err, os.RemoveAll(c.workDir()))
}

// finish updates the index of a move that was killed after the branch had moved.
func (c *checkoutMove) finish(ctx context.Context) error {
	if !disk.Exists(c.newIndex()) {
		return nil
	}
	if c.holdsIndexLock() {
		return os.Rename(c.newIndex(), c.index())
	}
	// Someone has deleted the lock, and may have staged files since.
	head, err := c.repo.Head(ctx, c.checkout)
	if err != nil || head != c.To {
		return err
	}
	return c.git().run(ctx, "read-tree", "-m", "-i", c.From, c.To)
}
