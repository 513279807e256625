package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/tandem/tandem/internal/fault"
)

const branchPrefix = "refs/heads/"

// Branch names the branch that w has checked out, or "" if HEAD is detached.
func (r *Repo) Branch(ctx context.Context, w Worktree) (string, error) {
	if r.reftable {
		ref, err := r.in(w).line(ctx, "symbolic-ref", "--quiet", "HEAD")
		if saidNo(err) {
			return "", nil
		}
		return strings.TrimPrefix(ref, branchPrefix), err
	}
	head, err := readRef(cmp.Or(w.GitDir, r.CommonDir), plumbing.HEAD)
	if err != nil {
		return "", err
	}
	return strings.TrimPrefix(head.Target().String(), branchPrefix), nil
}

// Head returns the commit that w has checked out, or "" before the first one.
func (r *Repo) Head(ctx context.Context, w Worktree) (string, error) {
	return r.commitAt(ctx, w, plumbing.HEAD)
}

// BranchTip returns the commit at a local branch, or "" if there is no such branch.
func (r *Repo) BranchTip(ctx context.Context, name string) (string, error) {
	ref := plumbing.NewBranchReferenceName(name)
	if ref.Validate() != nil {
		return "", nil //nolint:nilerr // No branch can have that name.
	}
	return r.commitAt(ctx, Worktree{}, ref)
}

// BranchExists reports whether a local branch has that name.
func (r *Repo) BranchExists(ctx context.Context, name string) bool {
	tip, err := r.BranchTip(ctx, name)
	return err == nil && tip != ""
}

// Resolve returns the commit that a revision names, as seen from w.
func (r *Repo) Resolve(ctx context.Context, w Worktree, ref string) (string, error) {
	commit, err := r.revParse(ctx, w, ref)
	if err == nil && commit == "" {
		return "", fault.New(fault.Git, "%q does not name a commit", ref)
	}
	return commit, err
}

// revParse returns the commit that a revision names, or "" if it names none. Git accepts an exclusion
// such as "^main" and prints "^hash", which is no commit either.
func (r *Repo) revParse(ctx context.Context, w Worktree, rev string) (string, error) {
	commit, err := r.in(w).line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", rev+"^{commit}")
	if saidNo(err) || strings.HasPrefix(commit, "^") {
		return "", nil
	}
	return commit, err
}

// commitAt follows a ref to its commit, or to "" if it leads nowhere.
func (r *Repo) commitAt(ctx context.Context, w Worktree, name plumbing.ReferenceName) (string, error) {
	if r.reftable || r.sha256 { // go-git reads neither format.
		return r.revParse(ctx, w, name.String())
	}
	const maxSymbolicDepth = 5 // as in git
	dir := cmp.Or(w.GitDir, r.CommonDir)
	for range maxSymbolicDepth {
		ref, err := readRef(dir, name)
		switch {
		case errors.Is(err, plumbing.ErrReferenceNotFound):
			return "", nil
		case err != nil:
			return "", err
		case ref.Type() != plumbing.SymbolicReference && ref.Hash().IsZero():
			return "", nil // a worktree that git is still making
		case ref.Type() != plumbing.SymbolicReference:
			return ref.Hash().String(), nil
		}
		dir, name = r.CommonDir, ref.Target()
	}
	return "", fault.New(fault.Git, "the symbolic ref %s is part of a loop", name)
}

func readRef(gitDir string, name plumbing.ReferenceName) (*plumbing.Reference, error) {
	ref, err := dotgit.New(linkFollower{osfs.New(gitDir)}).Ref(name)
	if err != nil {
		return nil, fault.New(fault.Git, "cannot read %s in %s: %w", name, gitDir, err)
	}
	return ref, nil
}

// linkFollower reads through symbolic links that lead out of the git directory, as
// git does and go-billy will not. git-new-workdir makes refs and packed-refs such links.
type linkFollower struct{ billy.Filesystem }

func (f linkFollower) Open(name string) (billy.File, error) {
	return osfs.Default.Open(filepath.Join(f.Root(), name))
}

func (f linkFollower) Stat(name string) (fs.FileInfo, error) {
	return os.Stat(filepath.Join(f.Root(), name))
}

// DefaultBranch is the local branch that work most likely lands on: the one that
// origin/HEAD names, else main or master, else the main worktree's own.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	const remote = "refs/remotes/origin/"
	upstream, err := r.symbolicRef(ctx, remote+"HEAD")
	if err != nil {
		return "", err
	}
	for _, name := range []string{strings.TrimPrefix(upstream, remote), "main", "master"} {
		if r.BranchExists(ctx, name) {
			return name, nil
		}
	}
	return r.Branch(ctx, Worktree{})
}

// symbolicRef returns the name of the ref that another points to, or "" if it is missing or names a commit.
func (r *Repo) symbolicRef(ctx context.Context, name plumbing.ReferenceName) (string, error) {
	if r.reftable {
		target, err := r.shared().line(ctx, "symbolic-ref", "--quiet", name.String())
		if saidNo(err) {
			return "", nil
		}
		return target, err
	}
	ref, err := readRef(r.CommonDir, name)
	if errors.Is(err, plumbing.ErrReferenceNotFound) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return ref.Target().String(), nil
}

// DeleteBranch deletes a branch, unless it has moved on from tip.
func (r *Repo) DeleteBranch(ctx context.Context, name, tip string) error {
	return r.shared().run(ctx, "update-ref", "-d", branchPrefix+name, tip)
}
