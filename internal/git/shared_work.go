package git

import (
	"context"
	"maps"
	"slices"
)

// A team's unlanded commits travel by refs of their own on the remote, one for each commit. So a push never replaces
// anything, starts no CI, and adds no branch to anyone's list.

// workRef names the ref of a commit in a group, such as an issue's id.
func workRef(group, commit string) string { return keptPrefix + "work/" + group + "/" + commit }

// ShareWork pushes a commit for other clones to fetch. It is safe to repeat.
func (r *Repo) ShareWork(ctx context.Context, remote, group, commit string) error {
	ref := RemoteRef{Remote: remote, Ref: workRef(group, commit)}
	err := r.Push(ctx, Push{To: ref, Commit: commit, Prompts: NeverPrompt})
	if FailureOf(err) != AnswerLost {
		return err
	}
	arrived, err := r.RemoteTip(ctx, ref, NeverPrompt)
	if err == nil && arrived == "" {
		return &RemoteError{Failure: Unreachable, Ref: ref, Said: "the push was cut off"}
	}
	return err
}

// FetchWork gets a commit that another clone has shared. It makes no ref here, since it can be fetched again.
func (r *Repo) FetchWork(ctx context.Context, remote, group, commit string) error {
	return r.fetch(ctx, Fetch{From: RemoteRef{Remote: remote, Ref: workRef(group, commit)}, Prompts: NeverPrompt})
}

// StopSharing deletes the refs that ShareWork made for some groups' commits.
func (r *Repo) StopSharing(ctx context.Context, remote string, commits map[string][]string) error {
	var refs []string
	for _, group := range slices.Sorted(maps.Keys(commits)) {
		for _, commit := range commits[group] {
			refs = append(refs, workRef(group, commit))
		}
	}
	return r.deleteRefs(ctx, RemoteRef{Remote: remote, Ref: keptPrefix + "work"}, refs)
}
