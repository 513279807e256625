package git

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// Base is the tip of a branch that work lands on.
type Base struct {
	Tip string
	// Squashed is a commit whose changes the branch has, though not its history.
	// Work that builds on it is merged as if the branch had both.
	Squashed string
}

// Merge is the result of a three-way merge, made without a worktree or an index.
type Merge struct {
	Tree      string
	Conflicts []string
	// Empty reports that the merge would change nothing: the base has the work
	// already, whether it was merged, rebased or squashed.
	Empty bool
}

// Merge merges commit into base, and moves no ref.
func (r *Repo) Merge(ctx context.Context, base Base, commit string) (Merge, error) {
	return r.shared().mergeInto(ctx, base, commit)
}

// Holds reports whether base has all the changes of commit. It writes nothing
// to the repository.
func (r *Repo) Holds(ctx context.Context, base Base, commit string) (bool, error) {
	if commit == base.Squashed {
		return true, nil
	}
	if merged, err := r.IsAncestor(ctx, commit, base.Tip); merged || err != nil {
		return merged, err
	}
	s, err := r.newScratch()
	if err != nil {
		return false, err
	}
	defer s.remove()
	merge, err := s.git.mergeInto(ctx, base, commit)
	return merge.Empty, err
}

func (c command) mergeInto(ctx context.Context, base Base, commit string) (Merge, error) {
	ours, err := c.standIn(ctx, base)
	if err != nil {
		return Merge{}, err
	}
	merge, err := c.merge(ctx, ours, commit)
	if err != nil || len(merge.Conflicts) > 0 {
		return merge, err
	}
	tree, err := c.line(ctx, "rev-parse", "--verify", "--end-of-options", base.Tip+"^{tree}")
	merge.Empty = tree == merge.Tree
	return merge, err
}

// standIn is a commit with the base's files and all the history that they reflect.
func (c command) standIn(ctx context.Context, base Base) (string, error) {
	if base.Squashed == "" {
		return base.Tip, nil
	}
	return c.throwaway(ctx, base.Tip+"^{tree}", base.Tip, base.Squashed)
}

func (c command) merge(ctx context.Context, ours, theirs string) (Merge, error) {
	out, err := c.fields(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages",
		"--allow-unrelated-histories", "--end-of-options", ours, theirs)
	switch {
	case len(out) == 0 && err != nil:
		return Merge{}, fault.From(err).WithHint("merging without a worktree needs git 2.38 or later")
	case err != nil && !saidNo(err):
		return Merge{}, err
	}
	merge := Merge{Tree: out[0]}
	for _, path := range out[1:] {
		// A file in the way of a directory is reported as set aside under its commit's name.
		merge.Conflicts = append(merge.Conflicts, strings.TrimSuffix(strings.TrimSuffix(path, "~"+ours), "~"+theirs))
	}
	if merge.Conflicts = sortedSet(merge.Conflicts); err != nil && len(merge.Conflicts) == 0 {
		merge.Conflicts = []string{"."} // some clashes of renamed directories name no file
	}
	return merge, nil
}

// throwaway makes a commit that no ref will name, and so needs no real author.
func (c command) throwaway(ctx context.Context, tree string, parents ...string) (string, error) {
	c = c.with("GIT_AUTHOR_NAME=td", "GIT_AUTHOR_EMAIL=td", "GIT_COMMITTER_NAME=td", "GIT_COMMITTER_EMAIL=td")
	return c.commit(ctx, tree, "scratch", parents)
}

func (c command) commit(ctx context.Context, tree, message string, parents []string, options ...string) (string, error) {
	args := slices.Concat([]string{"commit-tree"}, options)
	for _, parent := range present(parents) {
		args = append(args, "-p", parent)
	}
	return c.reading(message+"\n").line(ctx, append(args, tree)...)
}

// CommitTree makes a commit, signed if the user's commits are, and moves no ref.
// It has the author of the commit authorOf, or if that is empty, the user.
func (r *Repo) CommitTree(ctx context.Context, tree, message, authorOf string, parents ...string) (string, error) {
	git := r.shared()
	if authorOf != "" {
		author, err := git.line(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%an%n%ae", "--end-of-options", authorOf, "--")
		if err != nil {
			return "", err
		}
		name, email, _ := strings.Cut(author, "\n")
		git = git.with("GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email)
	}
	switch sign, err := git.line(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign"); {
	case err != nil:
		return "", err
	case sign == "true":
		return git.commit(ctx, tree, message, parents, "--gpg-sign")
	default:
		return git.commit(ctx, tree, message, parents)
	}
}
