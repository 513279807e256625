package git

import (
	"context"
	"errors"
	"strconv"
	"strings"
)

// ChangedFiles lists the paths that differ between two commits, sorted. A rename
// counts under both names, and an empty from is the start of history.
func (r *Repo) ChangedFiles(ctx context.Context, from, to string) ([]string, error) {
	from, err := r.orEmptyTree(ctx, from)
	if err != nil {
		return nil, err
	}
	return r.shared().changedFiles(ctx, from, to)
}

func (c command) changedFiles(ctx context.Context, from, to string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	args := []string{"diff-tree", "-r", "-z", "--name-only"}
	paths, err := c.fields(ctx, append(args, "--end-of-options", from, to, "--")...)
	return sortedSet(paths), err
}

// Diff is the difference between two commits.
type Diff struct {
	Files []FileStat
	Patch string
}

// FileStat counts the lines that changed in one file. A binary file has none.
type FileStat struct {
	Path, RenamedFrom    string
	Additions, Deletions int
}

// Diff compares two commits or trees; an empty from is the start of history. It
// runs no diff program of the user's, so every reviewer sees the same text.
// Any paths, which are from the root and may be globs, narrow it to those files.
func (r *Repo) Diff(ctx context.Context, from, to string, paths ...string) (Diff, error) {
	from, err := r.orEmptyTree(ctx, from)
	if err != nil {
		return Diff{}, err
	}
	return r.shared().diff(ctx, from, to, paths...)
}

// DiffSince compares two versions of one piece of work, of which the later starts
// from the commit start. What a rebase or a merge of the base brought in between
// them is left out.
func (r *Repo) DiffSince(ctx context.Context, earlier, start, later string, paths ...string) (Diff, error) {
	if start == "" {
		return r.Diff(ctx, earlier, later, paths...)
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
		return r.Diff(ctx, earlier, later, paths...) // There is no telling what the base brought in.
	}
	if err != nil {
		return Diff{}, err
	}
	return s.git.diff(ctx, replayed.Tree, later, paths...)
}

func (c command) diff(ctx context.Context, from, to string, paths ...string) (Diff, error) {
	git := c.configured("core.quotePath=false")
	what := []string{"--find-renames", "--end-of-options", from, to, "--"}
	for _, path := range paths {
		what = append(what, "./"+path) // so that a leading colon is a part of the name
	}
	stats, err := git.fields(ctx, append([]string{"diff-tree", "-r", "-z", "--numstat"}, what...)...)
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
	diff.Patch, err = git.output(ctx, append([]string{"diff-tree", "--patch"}, what...)...)
	return diff, err
}

// parseNumstat reads one entry of --numstat. A binary file has "-" for both counts, which is read as 0.
func parseNumstat(entry string) FileStat {
	added, rest, _ := strings.Cut(entry, "\t")
	deleted, path, _ := strings.Cut(rest, "\t")
	stat := FileStat{Path: path}
	stat.Additions, _ = strconv.Atoi(added)
	stat.Deletions, _ = strconv.Atoi(deleted)
	return stat
}
