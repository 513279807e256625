package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// IsAncestor reports whether commit is tip or in its history.
func (r *Repo) IsAncestor(ctx context.Context, commit, tip string) (bool, error) {
	if commit == tip {
		return true, nil
	}
	err := r.shared().run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// ForkPoint is the latest commit that tip shares with any of the others, or ""
// if there is none. Empty others are ignored.
func (r *Repo) ForkPoint(ctx context.Context, tip string, others ...string) (string, error) {
	return r.shared().forkPoint(ctx, tip, others...)
}

func (c command) forkPoint(ctx context.Context, tip string, others ...string) (string, error) {
	if others = present(others); len(others) == 0 {
		return "", nil
	}
	commit, err := c.line(ctx, append([]string{"merge-base", "--end-of-options", tip}, others...)...)
	if saidNo(err) {
		return "", nil
	}
	return commit, err
}

// AheadBehind counts the commits that only tip has, and that only base has.
func (r *Repo) AheadBehind(ctx context.Context, tip, base string) (ahead, behind int, err error) {
	if tip == base {
		return 0, 0, nil
	}
	counts, err := r.shared().line(ctx, "rev-list", "--left-right", "--count", "--end-of-options", tip+"..."+base, "--")
	if err != nil {
		return 0, 0, err
	}
	_, err = fmt.Sscan(counts, &ahead, &behind)
	return ahead, behind, err
}

// ChangedFiles lists the paths that differ between two commits, sorted. A rename
// counts under both names, and an empty from is the start of history.
func (r *Repo) ChangedFiles(ctx context.Context, from, to string) ([]string, error) {
	from, err := r.orEmptyTree(ctx, from)
	if err != nil {
		return nil, err
	}
	return r.shared().changedFiles(ctx, from, to)
}

func (c command) changedFiles(ctx context.Context, from, to string, options ...string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	args := append([]string{"diff-tree", "-r", "-z", "--name-only"}, options...)
	paths, err := c.fields(ctx, append(args, "--end-of-options", from, to, "--")...)
	return sortedSet(paths), err
}

// Diff is the difference between two commits.
type Diff struct {
	Files []FileStat
	Patch string
}

// Diff compares two commits or trees; an empty from is the start of history. It
// runs no diff program of the user's, so every reviewer sees the same text.
func (r *Repo) Diff(ctx context.Context, from, to string) (Diff, error) {
	from, err := r.orEmptyTree(ctx, from)
	if err != nil {
		return Diff{}, err
	}
	return r.shared().diff(ctx, from, to)
}

// DiffSince compares two versions of one piece of work, of which the later starts
// from the commit start. What a rebase or a merge of the base brought in between
// them is left out.
func (r *Repo) DiffSince(ctx context.Context, earlier, start, later string) (Diff, error) {
	if start == "" {
		return r.Diff(ctx, earlier, later)
	}
	s, err := r.newScratch()
	if err != nil {
		return Diff{}, err
	}
	defer s.remove()
	m, err := r.newMerger(ctx, s.git, start)
	if err != nil {
		return Diff{}, err
	}
	defer m.close()
	replayed, err := m.merge(ctx, start, earlier)
	if errors.Is(err, errNoForkPoint) {
		return r.Diff(ctx, earlier, later) // what the base brought in cannot be told apart
	}
	if err != nil {
		return Diff{}, err
	}
	return s.git.diff(ctx, replayed.Tree, later)
}

func (c command) diff(ctx context.Context, from, to string) (Diff, error) {
	git := c.configured("core.quotePath=false")
	stats, err := git.fields(ctx, "diff-tree", "-r", "-z", "--numstat", "--find-renames",
		"--end-of-options", from, to, "--")
	if err != nil {
		return Diff{}, err
	}
	var diff Diff
	for i := 0; i < len(stats); i++ {
		file := parseNumstat(stats[i])
		if file.Path == "" && i+2 < len(stats) { // a rename: the two names follow
			file.RenamedFrom, file.Path = stats[i+1], stats[i+2]
			i += 2
		}
		diff.Files = append(diff.Files, file)
	}
	diff.Patch, err = git.output(ctx, "diff-tree", "--patch", "--find-renames", "--end-of-options", from, to, "--")
	return diff, err
}

// DefaultBranch is the local branch that work most likely lands on: the one that
// origin/HEAD names, else main or master, else the main worktree's own.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	const remote = "refs/remotes/origin/"
	upstream, err := r.shared().line(ctx, "symbolic-ref", "--quiet", remote+"HEAD")
	if err != nil && !saidNo(err) {
		return "", err
	}
	for _, name := range []string{strings.TrimPrefix(upstream, remote), "main", "master"} {
		if r.BranchExists(ctx, name) {
			return name, nil
		}
	}
	return r.Branch(ctx, Worktree{})
}

// present drops the empty strings that stand for "no such commit".
func present(commits []string) []string {
	var kept []string
	for _, commit := range commits {
		if commit != "" {
			kept = append(kept, commit)
		}
	}
	return kept
}
