package git

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
)

// This file has every git command that talks to a remote. Each runs with the user's own configuration
// and credentials. One that fails returns a *RemoteError.

// RemoteRef is a ref in another repository.
type RemoteRef struct {
	// Remote is a configured remote's name, and Ref is a full name, such as "refs/heads/main".
	Remote, Ref string
}

// Prompts says whether git and ssh may ask for a password.
type Prompts bool

// The values of Prompts. MayPrompt is only for a command that a person has typed in a terminal.
const (
	NeverPrompt Prompts = false
	MayPrompt   Prompts = true
)

// The time limits. A push has longer, since a pre-push hook may run tests.
const (
	fetchLimit  = time.Minute
	pushLimit   = 5 * time.Minute
	typingLimit = 5 * time.Minute // added where a person may be asked for a password
)

// Fetch asks for the commit at one ref.
type Fetch struct {
	From RemoteRef
	// Into is the full name of the local ref that is set to it, wherever that was before.
	Into    string
	Prompts Prompts
}

// Fetch gets one ref and nothing else, and returns its commit.
func (r *Repo) Fetch(ctx context.Context, f Fetch) (string, error) {
	if err := r.fetch(ctx, f); err != nil {
		return "", err
	}
	return r.commitAt(ctx, Worktree{}, plumbing.ReferenceName(f.Into))
}

// fetch sets no local ref if Into is empty.
func (r *Repo) fetch(ctx context.Context, f Fetch) error {
	git := r.talking(f.Prompts).configured("gc.auto=0", "maintenance.auto=false")
	if f.Into == "" {
		// With no ref to show that the fetch ended, the objects stay in one pack. Unpacked one by one, a fetch that
		// was killed could leave a commit without its files.
		git = git.configured("fetch.unpackLimit=1")
	}
	ctx, cancel := withLimit(ctx, fetchLimit, f.Prompts)
	defer cancel()
	// The user's own fetch, or an editor's, may be writing the same ref just now.
	const attempts, pause = 5, 100 * time.Millisecond
	for attempt := 1; ; attempt++ {
		err := git.run(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head",
			"--no-recurse-submodules", "--refmap=", "--end-of-options", f.From.Remote, "+"+f.From.Ref+":"+f.Into)
		if err == nil {
			return nil
		}
		if attempt == attempts || !strings.Contains(err.Error(), "cannot lock ref") {
			return readFailure(f.From, err)
		}
		time.Sleep(pause)
	}
}

// RemoteTip asks where a ref is, and fetches nothing. It returns "" if the remote has no such ref.
func (r *Repo) RemoteTip(ctx context.Context, ref RemoteRef, prompts Prompts) (string, error) {
	tips, err := r.RemoteTips(ctx, ref.Remote, []string{ref.Ref}, prompts)
	return tips[ref.Ref], err
}

// RemoteTips has the commit at each of a remote's refs whose name ends in one of the patterns, which may have a "*".
func (r *Repo) RemoteTips(
	ctx context.Context, remote string, patterns []string, prompts Prompts,
) (map[string]string, error) {
	ctx, cancel := withLimit(ctx, fetchLimit, prompts)
	defer cancel()
	out, err := r.talking(prompts).output(ctx, append([]string{"ls-remote", "--end-of-options", remote}, patterns...)...)
	if err != nil {
		return nil, readFailure(RemoteRef{Remote: remote, Ref: patterns[0]}, err)
	}
	tips := map[string]string{}
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		tips[name] = commit
	}
	return tips, nil
}

// Push sets one ref to one commit.
type Push struct {
	To RemoteRef
	// Commit is a full hash. With a Lease it may be empty, which deletes the ref.
	Commit string
	// Without a Lease, the ref only moves forward.
	Lease   *Lease
	Prompts Prompts
}

// Lease lets a push replace a ref's history, provided that nobody else has moved the ref.
type Lease struct {
	// At is the commit at which the ref must still be. If it is empty, the ref must not exist.
	At string
}

// Push sends one commit and no tags. After the failure AnswerLost, the caller has to look whether it arrived.
func (r *Repo) Push(ctx context.Context, p Push) error {
	args := []string{"push", "--porcelain", "--no-follow-tags"}
	if p.Lease != nil {
		args = append(args, "--force-with-lease="+p.To.Ref+":"+p.Lease.At)
	} else if p.Commit == "" {
		return &RemoteError{Failure: Refused, Ref: p.To, Said: "a ref is deleted only with a lease"}
	}
	ctx, cancel := withLimit(ctx, pushLimit, p.Prompts)
	defer cancel()
	args = append(args, "--end-of-options", p.To.Remote, p.Commit+":"+p.To.Ref)
	report, err := r.talking(p.Prompts).output(ctx, args...)
	if err != nil {
		return pushFailure(p.To, report, err)
	}
	return nil
}

// deleteRefs deletes some refs below a common name, in one push. That sends no code, so it does not run the
// pre-push hook.
func (r *Repo) deleteRefs(ctx context.Context, below RemoteRef, refs []string) error {
	ctx, cancel := withLimit(ctx, fetchLimit, NeverPrompt)
	defer cancel()
	args := []string{"push", "--porcelain", "--no-verify", "--no-follow-tags", "--end-of-options", below.Remote}
	for _, ref := range refs {
		args = append(args, ":"+ref)
	}
	report, err := r.talking(NeverPrompt).output(ctx, args...)
	if err != nil {
		return pushFailure(below, report, err)
	}
	return nil
}

func withLimit(ctx context.Context, limit time.Duration, prompts Prompts) (context.Context, context.CancelFunc) {
	if prompts == MayPrompt {
		limit += typingLimit
	}
	return context.WithTimeout(ctx, limit)
}

// talking runs git in the main worktree, where a remote's relative path starts and a pre-push hook expects to be.
// Its messages are in English, since they tell one failure from another.
func (r *Repo) talking(prompts Prompts) command {
	git := r.in(r.mainCheckout()).with("LANGUAGE=en")
	own := environ.Env(r.env)
	if prompts == MayPrompt {
		return git.with("GIT_TERMINAL_PROMPT=" + cmp.Or(own.Get("GIT_TERMINAL_PROMPT"), "1"))
	}
	// Ssh opens the terminal for itself, so git gets a session that has none. Failing that, ssh and git would
	// put up a window. Whoever sets SSH_ASKPASS_REQUIRE has a script there, as with GIT_ASKPASS, and keeps it.
	git.prepare = process.KillGroupOnCancel
	if own.Get("SSH_ASKPASS_REQUIRE") == "" {
		git = git.with("SSH_ASKPASS=", "SSH_ASKPASS_REQUIRE=never")
	}
	return git.with("GCM_INTERACTIVE=never")
}
