package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// RequireIdentity fails if git does not know whose name to put on a commit.
func (r *Repo) RequireIdentity(ctx context.Context) error {
	if r.shared().run(ctx, "var", "GIT_COMMITTER_IDENT") != nil {
		return fault.New(fault.Git, "git has no name and e-mail address to commit with").
			WithHint("set them with: git config user.name NAME; git config user.email ADDRESS")
	}
	return nil
}

// CommitAll commits every change in a worktree, with the user's hooks, and concludes a merge that is under way.
// With nothing to commit it does nothing. It refuses conflict markers, a rebase or the like that is half done, and a
// repository inside the worktree that is no submodule.
func (r *Repo) CommitAll(ctx context.Context, w Worktree, message string) error {
	stopped, _ := r.stoppedCommand(ctx, w.GitDir)
	if stopped != "" && stopped != "merge" {
		return fault.New(fault.UncommittedWork, "the worktree is in the middle of a git %s", stopped)
	}
	unresolved, err := r.Unresolved(ctx, w)
	if err != nil {
		return err
	}
	if len(unresolved) > 0 {
		return fault.New(fault.MergeConflict, "conflict markers are left in %s", strings.Join(unresolved, ", "))
	}
	git := r.in(w).inUTF8()
	if err := git.run(ctx, "add", "--all"); err != nil {
		return err
	}
	staged, err := git.fields(ctx, "diff", "--cached", "--raw", "--no-renames", "--ignore-submodules=none", "-z")
	if err != nil || (len(staged) == 0 && stopped == "") {
		return err
	}
	if nested := bareGitlinks(staged); len(nested) > 0 {
		// Were they left staged, the next commit would have them even once their .git had gone.
		_ = git.readingPaths(nested).run(ctx, "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
		return fault.New(fault.UncommittedWork, "git would leave out the files of %s, which is a repository of its own; "+
			"delete its .git, ignore it, or make it a submodule", strings.Join(nested, ", "))
	}
	// Maintenance would go on in the background, where it would outlive whoever asked for the commit.
	git = git.configured("maintenance.auto=false").reading(message)
	return git.run(ctx, "commit", "--quiet", "--cleanup=whitespace", "--file=-")
}

// bareGitlinks finds, in a raw diff, the repositories that are added with no change to .gitmodules, as after a
// `git clone` or a `cargo new` inside the worktree. Whoever checked that commit out would get empty directories.
func bareGitlinks(rawDiff []string) (paths []string) {
	for change := range slices.Chunk(rawDiff, 2) {
		modes, path := change[0], change[len(change)-1]
		if path == ".gitmodules" {
			return nil
		}
		if strings.HasPrefix(modes, ":000000 160000 ") {
			paths = append(paths, path)
		}
	}
	return paths
}

// Unresolved lists the files in which a merge that is under way has left conflict markers. A file that has
// such a line on either side of the merge, as a test of merging might, does not count.
func (r *Repo) Unresolved(ctx context.Context, w Worktree) ([]string, error) {
	if _, merging := r.readMarker(ctx, w.GitDir, "MERGE_HEAD"); !merging {
		return nil, nil
	}
	markedSince := func(commit string) ([]string, error) {
		return r.in(w).fields(ctx, "diff", "--name-only", "--no-renames", "-z", "-G^(<{7}|>{7}) ", commit, "--")
	}
	ours, err := markedSince("HEAD")
	if err != nil {
		return nil, err
	}
	theirs, err := markedSince("MERGE_HEAD")
	return slices.DeleteFunc(ours, func(file string) bool { return !slices.Contains(theirs, file) }), err
}

// DropIndexLock removes the lock that a killed git left on a worktree's index, if it is older than the given time.
// The caller must know that whatever ran in the worktree until then has ended.
func (r *Repo) DropIndexLock(w Worktree, before time.Time) {
	path := filepath.Join(w.GitDir, "index.lock")
	if info, err := os.Stat(path); err == nil && info.ModTime().Before(before) {
		_ = os.Remove(path) // If it stays, the next commit names it.
	}
}
