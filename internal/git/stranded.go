package git

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/rules/removal"
)

// StrandedCommits lists the newest commit of each line of work that only this worktree remembers:
// what was committed on a detached HEAD and left behind, and what refs/worktree/ names.
func (r *Repo) StrandedCommits(ctx context.Context, w Worktree) ([]removal.Commit, error) {
	git := r.in(w)
	moves, err := git.headLog(ctx)
	if err != nil {
		return nil, err
	}
	private, err := git.output(ctx, "for-each-ref", "--format=%(objectname)", "refs/worktree/")
	if err != nil {
		return nil, err
	}
	tips := append(leftBehind(moves), strings.Fields(private)...)
	if len(tips) == 0 {
		return nil, nil
	}
	unnamed, err := git.listCommits(ctx, append(tips, "--not", "--branches", "--tags", "--remotes", "HEAD")...)
	return slices.DeleteFunc(unnamed, func(c removal.Commit) bool { return !slices.Contains(tips, c.Hash) }), err
}

// unpushedCommits lists the commits of a nested repository that none of its remotes has, and that are
// not in the history of the commits which are known to be stored elsewhere.
func (c command) unpushedCommits(ctx context.Context, elsewhere []string) ([]removal.Commit, error) {
	moves, err := c.headLog(ctx)
	if err != nil {
		return nil, err
	}
	tips := append(leftBehind(moves), "--branches", "refs/stash")
	// A submodule or a package manager's clone often sits on a tag, or on a commit that was fetched
	// by its hash. No remote branch has that commit, but it was not made here.
	onlyFetched := len(moves) > 0 && !slices.ContainsFunc(moves, headMove.mayHaveCommitted)
	if !onlyFetched {
		tips = append(tips, "HEAD")
	}
	var exclusions strings.Builder
	for _, commit := range elsewhere {
		exclusions.WriteString("^" + commit + "\n")
	}
	return c.reading(exclusions.String()).listCommits(ctx, append(tips, "--stdin", "--not", "--remotes")...)
}

// listCommits lists the history of the revisions. It passes over those that do not exist, such as HEAD before
// the first commit.
func (c command) listCommits(ctx context.Context, revisions ...string) ([]removal.Commit, error) {
	found, err := c.commits(ctx, append([]string{"--ignore-missing"}, revisions...)...)
	var commits []removal.Commit
	for _, commit := range found {
		commits = append(commits, removal.Commit(commit))
	}
	return commits, err
}

// headMove is an entry of HEAD's reflog: where HEAD went, and git's note of why.
type headMove struct{ commit, why string }

func (m headMove) isCheckout() bool { return strings.HasPrefix(m.why, "checkout: ") }

func (m headMove) mayHaveCommitted() bool {
	// The entry that `git worktree add` writes has no note.
	return m.why != "" && !m.isCheckout() && !strings.HasPrefix(m.why, "clone: ")
}

// headLog reads HEAD's reflog, oldest first.
func (c command) headLog(ctx context.Context) ([]headMove, error) {
	out, err := c.output(ctx, "log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--format=%H %gs",
		"HEAD", "--")
	var moves []headMove
	for line := range strings.Lines(out) {
		commit, why, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		moves = append(moves, headMove{commit, why})
	}
	slices.Reverse(moves)
	return moves, err
}

// leavesDetachedHead matches git's note of a checkout, which names the branch that it leaves, or the full hash if
// HEAD was detached.
func leavesDetachedHead() *regexp.Regexp {
	return regexp.MustCompile(`^checkout: moving from [0-9a-f]{40,64} to `)
}

// leftBehind finds the commits that were made on a detached HEAD and then checked out away from.
// The earlier versions that an amend or a rebase leaves in the reflog were replaced on purpose, and
// so are not among them.
func leftBehind(moves []headMove) []string {
	var tips []string
	leaving := leavesDetachedHead()
	for i := 1; i < len(moves); i++ {
		if leaving.MatchString(moves[i].why) && moves[i-1].mayHaveCommitted() {
			tips = append(tips, moves[i-1].commit)
		}
	}
	return tips
}
