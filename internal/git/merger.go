package git

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// errNoForkPoint means that two commits have no visible history in common.
// `git merge` refuses them too: merging from nothing would undo every deletion.
var errNoForkPoint = errors.New("no history in common")

// merger merges commits as `git merge` would in a checkout of one base, with that
// base's attributes and merge drivers. It touches no real worktree or index.
type merger struct {
	repo *Repo
	git  command
}

// newMerger prepares to merge onto the commit base. Merged trees are written
// wherever the command git writes objects. The caller calls close.
func (r *Repo) newMerger(ctx context.Context, git command, base string) (*merger, error) {
	dir, err := os.MkdirTemp("", "td-merge-")
	if err != nil {
		return nil, err
	}
	m := &merger{repo: r, git: git.with("GIT_WORK_TREE=" + dir).configured("core.fsmonitor=false")}
	m.git.dir = dir
	if err := r.writeMergeRules(ctx, git, base, dir); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *merger) close() { _ = os.RemoveAll(m.git.dir) }

func mergeTreeArgs(rest ...string) []string {
	return append([]string{"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages"}, rest...)
}

// merge merges two commits. It fails with errNoForkPoint if they are unrelated.
func (m *merger) merge(ctx context.Context, ours, theirs string) (Merge, error) {
	out, err := m.git.fields(ctx, mergeTreeArgs("--end-of-options", ours, theirs)...)
	conflicted := saidNo(err) && len(out) > 0
	if err != nil && !conflicted {
		return Merge{}, m.explain(ctx, err, ours, theirs)
	}
	return parseMerge(mergeRequest{ours, theirs}, out, conflicted), nil
}

// explain replaces git's account of a failed merge where the cause is known.
func (m *merger) explain(ctx context.Context, failure error, ours, theirs string) error {
	version, canMerge, err := m.repo.Version(ctx)
	if err == nil && !canMerge {
		return fault.New(fault.Git, "git %s cannot merge without a worktree", version).
			WithHint("forecasts and landing need git 2.38 or later")
	}
	fork, err := m.git.forkPoint(ctx, ours, theirs)
	if err != nil || fork != "" {
		return failure
	}
	if m.repo.isShallow() {
		return historyMissing(theirs)
	}
	return fault.New(fault.Git, "cannot merge %.7s: it and its base have %w", theirs, errNoForkPoint).
		WithHint("rebase the work onto its base, and submit it again")
}

// mergeRequest is two commits to merge.
type mergeRequest struct {
	ours, theirs string
}

// mergeAll makes many merges in one process, which is several times faster than
// a process for each. It fails as a whole if any merge does, and on git 2.38,
// which has no --stdin.
func (m *merger) mergeAll(ctx context.Context, requests []mergeRequest) ([]Merge, error) {
	var input strings.Builder
	for _, request := range requests {
		input.WriteString(request.ours + " " + request.theirs + "\n")
	}
	out, err := m.git.reading(input.String()).output(ctx, mergeTreeArgs("--stdin")...)
	if err != nil {
		return nil, err
	}
	// A record is 1 for clean or 0, the tree, the conflicted paths, and an empty field.
	records := strings.Split(strings.TrimSuffix(out, "\x00\x00"), "\x00\x00")
	if len(records) != len(requests) {
		return nil, fault.New(fault.Git, "git merge-tree reported %d merges of %d", len(records), len(requests))
	}
	merges := make([]Merge, len(requests))
	for i, record := range records {
		clean, result, _ := strings.Cut(record, "\x00")
		merges[i] = parseMerge(requests[i], strings.Split(result, "\x00"), clean != "1")
	}
	return merges, nil
}

// parseMerge reads merge-tree's output: a tree, then the paths that conflict.
func parseMerge(request mergeRequest, out []string, conflicted bool) Merge {
	conflicts := slices.Clone(out[1:])
	for i, path := range conflicts {
		// Git reports a file that is in the way of a directory as "name~commit".
		path = strings.TrimSuffix(path, "~"+request.ours)
		conflicts[i] = strings.TrimSuffix(path, "~"+request.theirs)
	}
	switch {
	case len(conflicts) > 0:
		return Merge{Tree: out[0], Conflicts: sortedSet(conflicts)}
	case conflicted: // some clashes of renamed directories name no file
		return Merge{Tree: out[0], Conflicts: []string{wholeTree}}
	default:
		return Merge{Tree: out[0]}
	}
}

// wholeTree is the path of a conflict that is in no one file.
const wholeTree = "."
