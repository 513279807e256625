package git

import "context"

// Changes sums up what happened since some commit.
type Changes struct {
	Commits              []Commit // newest first
	Files                []string // sorted
	Additions, Deletions int      // lines, in tracked files
}

// ChangesSince compares commit with the files of w as they are now, untracked
// ones included. An empty commit means the start of history.
func (r *Repo) ChangesSince(ctx context.Context, w Worktree, commit string) (Changes, error) {
	if err := requireFiles(w); err != nil {
		return Changes{}, err
	}
	untracked, err := r.in(w).statusPaths(ctx, isUntracked)
	if err != nil {
		return Changes{}, err
	}
	head, err := r.Head(ctx, w)
	if err != nil {
		return Changes{}, err
	}
	changes := Changes{Files: untracked}
	if head != "" {
		changes.Commits, err = r.Commits(ctx, head, commit)
		if err != nil {
			return Changes{}, err
		}
	}
	commit, err = r.orEmptyTree(ctx, commit)
	if err != nil {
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
