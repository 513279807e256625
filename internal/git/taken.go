package git

import (
	"context"
	"strings"
)

// maxTakenAt bounds the merges that TakenEarlier tries, since every commit to a busy file is a candidate.
const maxTakenAt = 50

// TakenEarlier finds the commit at which a base took the changes of another commit
// without its history, as by a squash or a rebase. The base may have changed or
// reverted them since. It returns "" if it finds none.
func (r *Repo) TakenEarlier(ctx context.Context, base Base, commit string) (string, error) {
	fork, err := r.ForkPoint(ctx, commit, base.Tip, base.Squashed)
	if err != nil || fork == "" || fork == base.Tip {
		return "", err
	}
	files, err := r.ChangedFiles(ctx, fork, commit)
	if err != nil || len(files) == 0 {
		return "", err
	}
	candidates, err := r.commitsAfterAllChanged(ctx, base.Tip, commit, files)
	if err != nil {
		return "", err
	}
	for _, candidate := range candidates[:min(len(candidates), maxTakenAt)] {
		held, err := r.Holds(ctx, Base{Tip: candidate, Squashed: base.Squashed}, commit)
		if err != nil {
			return "", err
		}
		if held {
			return candidate, nil
		}
	}
	return "", nil
}

// commitsAfterAllChanged lists, oldest first, the commits of tip that excluded
// lacks and that change one of the files, from the first by which all have been changed.
func (r *Repo) commitsAfterAllChanged(ctx context.Context, tip, excluded string, files []string) ([]string, error) {
	history, err := r.shared().output(ctx, "rev-list", "--no-merges", "--topo-order", "--reverse",
		"--end-of-options", tip, "^"+excluded, "--")
	if err != nil || history == "" {
		return nil, err
	}
	// diff-tree prints each commit, and then the paths that it changes.
	fields, err := r.shared().reading(history).fields(ctx, "diff-tree", "--stdin", "-r", "-z", "--name-only")
	if err != nil {
		return nil, err
	}
	isCommit, isWanted, unchanged := setOf(strings.Fields(history)), setOf(files), setOf(files)
	var found []string
	var commit string
	for _, field := range fields {
		if isCommit[field] {
			commit = field
			continue
		}
		delete(unchanged, field)
		if isWanted[field] && len(unchanged) == 0 && commit != "" {
			found = append(found, commit)
			commit = ""
		}
	}
	return found, nil
}

func setOf(items []string) map[string]bool {
	set := make(map[string]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
