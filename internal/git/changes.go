package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Commit is one line of history.
type Commit struct {
	Hash    string `json:"hash"`
	Subject string `json:"subject"`
}

// Changes sums up what happened since some commit.
type Changes struct {
	Commits              []Commit // newest first
	Files                []string // sorted
	Additions, Deletions int      // lines, in tracked files
}

// DirtyFiles lists the files of w that are modified, staged or untracked,
// sorted and relative to its root. A rename counts under both names.
func (r *Repo) DirtyFiles(ctx context.Context, w Worktree) ([]string, error) {
	return r.statusPaths(ctx, w, anyStatus)
}

func anyStatus(string) bool { return true }

// statusPaths lists the paths whose two-letter status passes keep.
func (r *Repo) statusPaths(ctx context.Context, w Worktree, keep func(status string) bool) ([]string, error) {
	if err := requireFiles(w); err != nil {
		return nil, err
	}
	return r.in(w).statusPaths(ctx, keep)
}

func (c command) statusPaths(ctx context.Context, keep func(status string) bool) ([]string, error) {
	entries, err := c.fields(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		status, path := entry[:2], entry[3:]
		if keep(status) && !isPlaceholder(c.dir, status, path) {
			paths = append(paths, path)
		}
	}
	return sortedSet(paths), nil
}

// ChangesSince compares commit with the files of w as they are now, untracked
// ones included. An empty commit means the start of history.
func (r *Repo) ChangesSince(ctx context.Context, w Worktree, commit string) (Changes, error) {
	untracked, err := r.statusPaths(ctx, w, func(status string) bool { return status == "??" })
	if err != nil {
		return Changes{}, err
	}
	head, err := r.Head(ctx, w)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Files: untracked}
	if head != "" {
		if changes.Commits, err = r.Commits(ctx, head, commit); err != nil {
			return Changes{}, err
		}
	}
	if commit, err = r.orEmptyTree(ctx, commit); err != nil {
		return Changes{}, err
	}
	// Unlike `git diff`, diff-index never refreshes the index.
	stats, err := r.in(w).fields(ctx, "diff-index", "--numstat", "-z", "--end-of-options", commit, "--")
	if err != nil {
		return Changes{}, err
	}
	for _, stat := range stats {
		file := parseNumstat(stat)
		changes.Files = append(changes.Files, file.Path)
		changes.Additions += file.Additions
		changes.Deletions += file.Deletions
	}
	changes.Files = sortedSet(changes.Files)
	return changes, nil
}

// Commits lists, newest first, the history of tip that none of the excluded
// commits holds. Empty exclusions are ignored.
func (r *Repo) Commits(ctx context.Context, tip string, excluded ...string) ([]Commit, error) {
	args := []string{"rev-list", "--no-commit-header", "--format=%H %s", "--end-of-options", tip}
	for _, commit := range present(excluded) {
		args = append(args, "^"+commit)
	}
	out, err := r.shared().output(ctx, append(args, "--")...)
	var commits []Commit
	for line := range strings.Lines(out) {
		hash, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		commits = append(commits, Commit{Hash: hash, Subject: subject})
	}
	return commits, err
}

// FileStat counts the lines that changed in one file. A binary file has none.
type FileStat struct {
	Path, RenamedFrom    string
	Additions, Deletions int
}

func parseNumstat(entry string) FileStat {
	added, rest, _ := strings.Cut(entry, "\t")
	deleted, path, _ := strings.Cut(rest, "\t")
	stat := FileStat{Path: path}
	stat.Additions, _ = strconv.Atoi(added)
	stat.Deletions, _ = strconv.Atoi(deleted)
	return stat
}

func (r *Repo) orEmptyTree(ctx context.Context, commit string) (string, error) {
	if commit != "" {
		return commit, nil
	}
	return r.shared().line(ctx, "hash-object", "-t", "tree", "--stdin")
}

func sortedSet(paths []string) []string {
	slices.Sort(paths)
	return slices.Compact(paths)
}
