package git

import (
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// Branch is the upstream's name on its remote, as in "main".
func (u Upstream) Branch() string { return strings.TrimPrefix(u.Ref, branchPrefix) }

// RemoteBranch describes any branch of a remote, as it was last fetched. It starts no process.
func (r *Repo) RemoteBranch(ctx context.Context, remote, name string) (branch Upstream, err error) {
	branch = Upstream{RemoteRef: RemoteRef{Remote: remote, Ref: branchPrefix + name}, Name: remote + "/" + name}
	branch.Tip, err = r.commitAt(ctx, Worktree{}, plumbing.ReferenceName(branch.trackingRef()))
	return branch, err
}

// RemoteURLs has the address of each remote, by name. It starts no process.
func (r *Repo) RemoteURLs() map[string]string {
	config := settings{}
	_ = r.loadSettings(config, "config") // a configuration that cannot be read names no remote
	urls := map[string]string{}
	for key := range config {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		name, isURL := strings.CutSuffix(rest, ".url")
		if isRemote && isURL {
			urls[name] = config.last(key)
		}
	}
	return urls
}
