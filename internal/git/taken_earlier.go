package git

import (
	"context"
	"strings"
)

// maxCandidates bounds the merges that TakenEarlier tries, since every commit to a busy file is a candidate.
const maxCandidates = 50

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
	for _, candidate := range candidates[:min(len(candidates), maxCandidates)] {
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

// commitsAfterAllChanged lists, oldest first, the commits of tip that excluded lacks and that change one of
// the files. It starts at the commit by which every file has been changed, since no earlier one can have all the work.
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
	isCommit := setOf(strings.Fields(history))
	isWanted := setOf(files)
	unchanged := setOf(files)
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
			commit = "" // It is listed once, however many of the files it changes.
		}
	}
	return found, nil
}
