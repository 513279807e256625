package git

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// requireReady refuses what `git merge --ff-only` would refuse in the checkout.
func (c *checkoutMove) requireReady(ctx context.Context) error {
	if err := c.refuseMergeUnderWay(ctx); err != nil {
		return err
	}
	dirty, err := c.dirtyPaths(ctx)
	if err != nil {
		return err
	}
	if len(dirty) > 0 {
		return fault.New(fault.UncommittedWork, "landing would overwrite uncommitted work in %s: %s",
			c.checkout.Root, strings.Join(dirty, ", ")).WithHint("commit or stash it there, then land again")
	}
	ignored, err := c.untrackedInTheWay(ctx)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		return fault.New(fault.Git, "landing would overwrite ignored files in %s: %s",
			c.checkout.Root, strings.Join(ignored, ", ")).WithHint("move them away, then land again")
	}
	return c.checkSignature(ctx)
}

func (c *checkoutMove) refuseMergeUnderWay(ctx context.Context) error {
	for operation, ref := range map[string]string{"merge": "MERGE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD"} {
		commit, err := c.repo.revParse(ctx, c.checkout, ref)
		if err != nil {
			return err
		}
		if commit != "" {
			return fault.New(fault.Git, "a %s is under way in %s", operation, c.checkout.Root).
				WithHint("finish or abort it, then land again")
		}
	}
	return nil
}

// checkSignature applies merge.verifySignatures, at the level of trust that
// `git merge` asks for.
func (c *checkoutMove) checkSignature(ctx context.Context) error {
	required, err := c.git().line(ctx, "config", "--type=bool", "--default=false", "merge.verifySignatures")
	if err != nil || required != "true" {
		return err
	}
	trust, err := c.git().line(ctx, "config", "--default=marginal", "gpg.minTrustLevel")
	if err != nil {
		return err
	}
	err = c.git().configured("gpg.minTrustLevel="+trust).run(ctx, "verify-commit", c.To)
	if saidNo(err) {
		return fault.New(fault.Git, "merge.verifySignatures is set, and commit %.7s has no trusted signature", c.To).
			WithHint("set commit.gpgSign and land with --squash, or have the work signed and submitted again")
	}
	return err
}

// dirtyPaths lists the paths that the move changes and that are not as committed.
// A submodule whose checkout is at another commit, as after `git merge`, is not one.
func (c *checkoutMove) dirtyPaths(ctx context.Context) ([]string, error) {
	var files, submodules []string
	for _, change := range c.changes {
		if change.onlyMovesSubmodule() {
			submodules = append(submodules, change.path)
		} else {
			files = append(files, change.path)
		}
	}
	dirty, err := c.repo.DirtyFiles(ctx, c.checkout)
	if err != nil {
		return nil, err
	}
	found := clashing(dirty, sortedSet(files))
	if len(submodules) == 0 {
		return found, nil
	}
	staged, err := c.git().statusPaths(ctx, isStaged)
	return sortedSet(append(found, clashing(staged, sortedSet(submodules))...)), err
}

// untrackedInTheWay lists the untracked files, ignored or not, that stand where the
// move adds a file or a directory above one.
func (c *checkoutMove) untrackedInTheWay(ctx context.Context) ([]string, error) {
	var occupied []string
	for _, change := range c.changes {
		if !change.added() {
			continue
		}
		if change.newMode != submoduleMode && disk.Occupied(c.file(change.path)) {
			occupied = append(occupied, change.path)
		}
		for dir := path.Dir(change.path); dir != "."; dir = path.Dir(dir) {
			if info, err := os.Lstat(c.file(dir)); err == nil && !info.IsDir() {
				occupied = append(occupied, dir)
			}
		}
	}
	const pathsPerCommand = 100 // a command line has a limit
	var untracked []string
	git := c.git().with("GIT_LITERAL_PATHSPECS=1")
	for paths := range slices.Chunk(sortedSet(occupied), pathsPerCommand) {
		found, err := git.fields(ctx, append([]string{"ls-files", "-z", "--others", "--"}, paths...)...)
		if err != nil {
			return nil, err
		}
		untracked = append(untracked, found...)
	}
	return sortedSet(untracked), nil
}

// RequireSignature applies merge.verifySignatures to a commit that is to land without passing through a checkout.
func (r *Repo) RequireSignature(ctx context.Context, commit string) error {
	move := checkoutMove{Move: Move{To: commit}, repo: r, checkout: r.mainCheckout()}
	return move.checkSignature(ctx)
}
