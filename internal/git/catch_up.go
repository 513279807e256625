package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// Busy names the git command that is halfway through in a worktree, such as "rebase", or is empty.
func (r *Repo) Busy(ctx context.Context, w Worktree) string {
	name, _ := r.stoppedCommand(ctx, w.GitDir)
	return name
}

// Replay copies onto one commit the commits of head that none of the excluded ones has, as a rebase does. That happens
// in a temporary checkout, so no worktree of the user's is ever left in the middle of it. A conflict gives no tip.
func (r *Repo) Replay(
	ctx context.Context, head, onto string, excluded ...string,
) (tip string, conflicts []string, err error) {
	upstream, err := r.shared().throwawayCommit(ctx, onto+"^{tree}", sortedSet(append(excluded, onto))...)
	if err != nil {
		return "", nil, err
	}
	err = r.Try(ctx, head, func(trial Trial) error {
		git := r.in(trial.Worktree).forTrial().configured("rebase.updateRefs=false", "rerere.enabled=false")
		failure := git.run(ctx, "rebase", "--quiet", "--merge", "--no-autosquash", "--onto", onto, upstream)
		if failure == nil {
			tip, err = r.Head(ctx, trial.Worktree)
			return err
		}
		conflicts, err = git.unmerged(ctx)
		if len(conflicts) == 0 {
			return failure
		}
		return err
	})
	return tip, conflicts, err
}

func (c command) unmerged(ctx context.Context) ([]string, error) {
	paths, err := c.fields(ctx, "diff", "--name-only", "--diff-filter=U", "--no-relative", "-z")
	return sortedSet(paths), err
}

// InTheWay lists the ignored files of a clean worktree that a move to another commit would overwrite.
func (r *Repo) InTheWay(ctx context.Context, w Worktree, from, to string) ([]string, error) {
	added, err := r.shared().fields(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=A",
		"--end-of-options", from, to, "--")
	return slices.DeleteFunc(added, func(path string) bool {
		info, err := os.Lstat(filepath.Join(w.Root, path))
		return err != nil || info.IsDir()
	}), err
}

// CatchUp is a move of a worktree's branch, with its files.
type CatchUp struct {
	Branch, From, To string
	// Made says that To was made for this worktree, which its reflog then says too. See [Repo.MadeIn].
	Made bool
}

// CatchUp moves a branch. Git refuses if a file that would change was edited meanwhile, or the branch has moved.
func (r *Repo) CatchUp(ctx context.Context, w Worktree, move CatchUp) error {
	forward, err := r.IsAncestor(ctx, move.From, move.To)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // an interrupt from here on would leave the files half moved
	action := "td workspace sync"
	if move.Made {
		action += " (merge)"
	}
	git := r.in(w)
	if forward {
		err = git.with("GIT_REFLOG_ACTION="+action).configured("branch."+move.Branch+".mergeOptions=").
			run(ctx, "merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "--no-autostash", "--no-verify-signatures",
				move.To)
	} else {
		err = git.rewrite(ctx, move, action+": restacked")
	}
	if err != nil {
		return err
	}
	if disk.Exists(filepath.Join(w.Root, ".gitmodules")) {
		// A submodule that lacks its new commit stays where it is, and git status shows that.
		_ = git.run(ctx, "submodule", "update", "--quiet", "--recursive", "--no-fetch", "--checkout")
	}
	return nil
}

// rewrite moves the files and then the branch. Unlike `git reset`, it cannot drop a commit that was made meanwhile.
func (c command) rewrite(ctx context.Context, move CatchUp, message string) error {
	_ = c.run(ctx, "update-index", "-q", "--refresh") // a file that has changed is for read-tree to refuse
	if err := c.run(ctx, "read-tree", "-m", "-u", move.From, move.To); err != nil {
		return err
	}
	err := c.run(ctx, "update-ref", "-m", message, branchPrefix+move.Branch, move.To, move.From)
	if err != nil {
		return errors.Join(err, c.run(ctx, "read-tree", "-m", "-u", move.To, move.From))
	}
	return nil
}

// BeginMerge starts a merge that is known to conflict, and leaves it in the worktree's files with the conflicts marked.
// The next commit there concludes it.
func (r *Repo) BeginMerge(ctx context.Context, w Worktree, base Base, message string) error {
	theirs, err := r.shared().mergeTarget(ctx, base)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	failure := r.in(w).run(ctx, "merge", "--no-commit", "--no-ff", "--no-squash", "--no-autostash",
		"--no-verify-signatures", "--message", message, theirs)
	if r.Busy(ctx, w) != "merge" {
		return fault.New(fault.Git, "could not begin a merge in %s: %w", w.Root, failure)
	}
	if theirs == base.Tip {
		return nil
	}
	// The commit that stood in for the base and its squashed work must not enter the history.
	return r.writeFailed(os.WriteFile(filepath.Join(w.GitDir, "MERGE_HEAD"), []byte(base.Tip+"\n"), 0o666))
}
