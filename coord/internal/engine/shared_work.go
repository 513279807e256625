package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// A team's log says which commits there are, and its git remote carries them. This file pushes and fetches them.

// errRehearsal ends a rehearsal that has come to something which needs the network. If the database is away, the
// write must fail at once, and not first wait for git to give up.
var errRehearsal = errors.New("a rehearsal uses no network")

// remoteFact is [Fact] for an exchange with the remote. Its failure is an answer, which the use case may get past.
func (t *Txn) remoteFact(key string, exchange func(context.Context) error) (failure, err error) {
	if t.rehearsal {
		return nil, errRehearsal
	}
	type outcome struct{ failure error }
	ended, err := Fact(t, key, func(ctx context.Context) (outcome, error) { return outcome{exchange(ctx)}, ctx.Err() })
	return ended.failure, err
}

// TeamUpstream is the upstream of a worktree's base. Its remote is the one that carries the team's commits.
func (l *Layout) TeamUpstream(ctx context.Context, worktree session.Worktree) (git.Upstream, error) {
	base, err := l.Base(ctx, worktree)
	if err == nil && base.Upstream.Remote == "" {
		err = fault.New(fault.Git, "a team's commits travel by a git remote, and %s has none", base.Branch).
			WithHint("add the one that every clone uses: git remote add origin URL")
	}
	return base.Upstream, err
}

// ShareWork pushes a worktree's commit for the team, with any others that its diff needs, and notes that it has. It
// does nothing alone. Failure is why the push failed, and err is for the use case to return.
func (t *Txn) ShareWork(
	id todo.ID, worktree session.Worktree, at journal.Snapshot, others ...string,
) (failure, err error) {
	if !t.InTeam() || at.Commit == "" {
		return nil, nil
	}
	pushed, _ := t.PushedWork().Get(id)
	layout := t.Layout()
	for _, commit := range append(others, at.Commit) {
		failure, err := t.remoteFact(fmt.Sprint("share ", id, commit), func(ctx context.Context) error {
			upstream, err := layout.TeamUpstream(ctx, worktree)
			if err != nil {
				return err
			}
			return t.Project.Repo.ShareWork(ctx, upstream.Remote, string(id), commit)
		})
		if failure != nil || err != nil {
			return failure, err
		}
		if !slices.Contains(pushed.Kept, commit) {
			pushed.Kept = append(pushed.Kept, commit)
		}
	}
	pushed.Issue, pushed.Commit, pushed.Branch, pushed.Worktree = id, at.Commit, at.Branch, worktree
	t.PushedWork().Put(id, pushed)
	return nil, nil
}

// FetchWork makes sure that this clone has commits of an issue that were made in another, and the base that they rest
// on. It does nothing for a worktree of this clone. Failure and err are as for ShareWork.
func (t *Txn) FetchWork(id todo.ID, worktree session.Worktree, commits ...string) (failure, err error) {
	if !t.Project.IsElsewhere(worktree) || t.Project.Repo == nil {
		return nil, nil
	}
	repo := t.Project.Repo
	key := fmt.Sprint(id, commits)
	lacking, err := Fact(t, "lacking "+key, func(ctx context.Context) ([]string, error) {
		return lackingAmong(ctx, repo, commits)
	})
	if err != nil || len(lacking) == 0 {
		return nil, err
	}
	if !t.InTeam() {
		return fault.New(fault.NotFound, "commit %.7s of %s was made in another clone, and is not in this one",
			lacking[0], id).WithHint("fetch it from there, or join that team again"), nil
	}
	layout := t.Layout()
	return t.remoteFact("fetch "+key, func(ctx context.Context) error {
		defer t.facts.noteFetch()
		return layout.fetchWork(ctx, id, worktree, lacking)
	})
}

// RefreshUpstream is for a use case that finds landed work missing from a base. In a team, another clone may have
// landed it since this one last fetched. It fetches once for each occasion. If the remote is away, the use case goes on
// with what is here.
func (t *Txn) RefreshUpstream(upstream git.Upstream, occasion string) error {
	if !t.InTeam() || upstream.Remote == "" {
		return nil
	}
	_, err := t.remoteFact(fmt.Sprintln("refresh", upstream.Name, occasion), func(ctx context.Context) error {
		defer t.facts.noteFetch()
		_, err := t.Project.Repo.FetchUpstream(ctx, upstream, git.NeverPrompt)
		return err
	})
	return err
}

// RequireWork is FetchWork for a use case that cannot go on without the commits.
func (t *Txn) RequireWork(id todo.ID, worktree session.Worktree, commits ...string) error {
	failure, err := t.FetchWork(id, worktree, commits...)
	return cmp.Or(err, failure)
}

// RequireSubmitted is RequireWork for an issue's submission.
func (t *Txn) RequireSubmitted(issue *todo.Issue) error {
	submitted := issue.Submission
	return t.RequireWork(issue.ID, submitted.Worktree, submitted.Commit, submitted.Since)
}

func (l *Layout) fetchWork(ctx context.Context, id todo.ID, worktree session.Worktree, commits []string) error {
	upstream, err := l.TeamUpstream(ctx, worktree)
	if err != nil {
		return err
	}
	// With an old base, the commits that others have landed since would count as this issue's.
	_, err = l.Repo.FetchUpstream(ctx, upstream, git.NeverPrompt)
	if err != nil && git.FailureOf(err) != git.NoSuchRef {
		return err
	}
	for _, commit := range commits {
		// It may have come with the base, or in the history of an earlier one.
		has, err := l.Repo.HasCommit(ctx, commit)
		if err == nil && !has {
			err = l.Repo.FetchWork(ctx, upstream.Remote, string(id), commit)
		}
		if git.FailureOf(err) == git.NoSuchRef {
			return fault.New(fault.NotFound, "commit %.7s of %s was made in another clone, and %s does not have it",
				commit, id, upstream.Remote).WithHint("in that clone, push it with: td review %s", id)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func lackingAmong(ctx context.Context, repo *git.Repo, commits []string) (lacking []string, err error) {
	for _, commit := range commits {
		if commit == "" {
			continue
		}
		has, err := repo.HasCommit(ctx, commit)
		if err != nil {
			return nil, err
		}
		if !has {
			lacking = append(lacking, commit)
		}
	}
	return lacking, nil
}

// WorkFromElsewhere is the work that another clone last pushed for an issue, if that is the latest there is.
func (t *Txn) WorkFromElsewhere(id todo.ID) (pushed store.PushedWork, found bool) {
	pushed, found = t.PushedWork().Get(id)
	return pushed, found && t.Project.IsElsewhere(pushed.Worktree)
}

// WorkspaceStands reports whether an issue is tied to a workspace that may have work on it. Another clone's cannot be
// seen, so it is taken to be there. But it keeps the issue no longer once it has pushed the work for others to carry
// on, or its agent has died.
func (t *Txn) WorkspaceStands(issue *todo.Issue) bool {
	if !t.Project.IsElsewhere(issue.Workspace) {
		return t.Project.RootOf(issue.Workspace) != ""
	}
	pushed, _ := t.PushedWork().Get(issue.ID)
	died := issue.Claim.Held() && !t.Alive(issue.Claim.Session)
	return pushed.Worktree != issue.Workspace && !died
}
