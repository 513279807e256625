package git

import (
	"cmp"
	"context"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

const remotePrefix = "refs/remotes/"

// Upstream is the branch of a remote that a local branch follows. It is the zero Upstream if there is none.
type Upstream struct {
	RemoteRef
	// Name is that of the remote-tracking branch, as in "origin/main".
	Name string
	// Tip is where it was when it was last fetched. It is empty if it never was.
	Tip string
}

func (u Upstream) trackingRef() string { return remotePrefix + u.Name }

// Upstream finds the remote branch that a local one is set to follow or, if it follows none, origin's
// branch of the same name. It reads the configuration afresh, and starts no process.
func (r *Repo) Upstream(ctx context.Context, branch string) (Upstream, error) {
	config := settings{}
	if err := r.loadSettings(config, "config"); err != nil {
		return Upstream{}, err
	}
	upstream := config.upstreamOf(branch)
	tracking := plumbing.ReferenceName(upstream.trackingRef())
	if tracking.Validate() != nil {
		return Upstream{}, nil //nolint:nilerr // There is no upstream, or no branch can have that name.
	}
	var err error
	upstream.Tip, err = r.commitAt(ctx, Worktree{}, tracking)
	return upstream, err
}

// HasRemote reports whether the repository has any remote. It starts no process.
func (r *Repo) HasRemote() bool { return len(r.RemoteURLs()) > 0 }

func (s settings) upstreamOf(branch string) Upstream {
	followed := RemoteRef{Remote: s.last("branch." + branch + ".remote"), Ref: s.last("branch." + branch + ".merge")}
	for _, candidate := range []RemoteRef{followed, {Remote: "origin", Ref: branchPrefix + branch}} {
		// A branch may also follow a local one, or a bare URL, and then nothing tracks it.
		isRemote := s.last("remote."+candidate.Remote+".url") != ""
		name, isBranch := strings.CutPrefix(candidate.Ref, branchPrefix)
		if isRemote && isBranch {
			return Upstream{RemoteRef: candidate, Name: cmp.Or(s.trackedAs(candidate), candidate.Remote+"/"+name)}
		}
	}
	return Upstream{}
}

// trackedAs names the remote-tracking branch in which a plain `git fetch` stores a ref, if there is one.
func (s settings) trackedAs(ref RemoteRef) string {
	for _, refspec := range s["remote."+ref.Remote+".fetch"] {
		from, to, _ := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		name, isTracking := strings.CutPrefix(to, remotePrefix)
		if !isTracking {
			continue
		}
		if from == ref.Ref {
			return name
		}
		before, after, isPattern := strings.Cut(from, "*")
		rest, begins := strings.CutPrefix(ref.Ref, before)
		matched, ends := strings.CutSuffix(rest, after)
		if isPattern && begins && ends {
			return strings.Replace(name, "*", matched, 1)
		}
	}
	return ""
}

// FetchUpstream brings a remote-tracking branch up to date, and returns its tip.
func (r *Repo) FetchUpstream(ctx context.Context, upstream Upstream, prompts Prompts) (tip string, err error) {
	err = r.withUpstreamLocked(ctx, func() error {
		tip, err = r.Fetch(ctx, Fetch{From: upstream.RemoteRef, Into: upstream.trackingRef(), Prompts: prompts})
		return err
	})
	return tip, err
}

// PushUpstream takes an upstream forward to a commit, without force, and the remote-tracking branch with it.
func (r *Repo) PushUpstream(ctx context.Context, upstream Upstream, commit string, prompts Prompts) error {
	return r.withUpstreamLocked(ctx, func() error {
		if err := r.Push(ctx, Push{To: upstream.RemoteRef, Commit: commit, Prompts: prompts}); err != nil {
			return err
		}
		// Git has moved the tracking branch itself, unless the clone was made to fetch only another branch.
		ctx = context.WithoutCancel(ctx)
		tip, err := r.commitAt(ctx, Worktree{}, plumbing.ReferenceName(upstream.trackingRef()))
		if err != nil || tip != upstream.Tip {
			return err
		}
		return r.shared().run(ctx, "update-ref", "-m", "td land", upstream.trackingRef(), commit)
	})
}

// withUpstreamLocked keeps a fetch that began before a push from ending after it, which would set
// the remote-tracking branch back to a commit that lacks what has just landed.
func (r *Repo) withUpstreamLocked(ctx context.Context, exchange func() error) error {
	return r.InTurn(ctx, "upstream", exchange)
}
