package teardown

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// removalFacts gathers what removal.Decide needs. A failure of git is one of the facts, so that
// --force can still remove a worktree that is damaged.
func removalFacts(ctx context.Context, p *engine.Project, s engine.Checkout) (removal.Facts, error) {
	repo := p.Repo
	facts := removal.Facts{
		Name: s.Name, Path: s.Root, Branch: s.Branch, Base: s.Base.Branch,
		Main: s.ID == git.MainID, Current: s.ID == repo.Here.ID,
	}
	if facts.Main || facts.Current {
		return facts, nil // nothing else could change the answer
	}
	facts.Locked, facts.LockReason = s.Locked()
	facts.Whereabouts, facts.MovedTo = repo.Whereabouts(s.Worktree)

	others, err := repo.Worktrees()
	if err != nil {
		return facts, err
	}
	for _, other := range others {
		bothPresent := !other.Missing && !s.Missing
		if bothPresent && other.ID != s.ID && s.Contains(other.Root) {
			facts.Inner = append(facts.Inner, other.Root)
		}
	}

	var unmergedErr, strandedErr, contentsErr error
	facts.Unmerged, unmergedErr = unmerged(ctx, p, s)
	facts.Stranded, strandedErr = stranded(ctx, p, s)
	facts.Contents, contentsErr = repo.Contents(ctx, s.Worktree)
	facts.Unreadable = cmp.Or(contentsErr, unmergedErr, strandedErr)

	use, err := engine.Read(ctx, p, func(t *engine.Txn) (worktreeUse, error) { return useOf(t, s.Key), nil })
	if err != nil {
		return facts, err
	}
	facts.Sessions = use.sessions
	for _, issue := range use.issues {
		named := removal.Issue{ID: issue.ID, Status: issue.Status}
		submittedHere := issue.Submission.Worktree == s.Key && issue.Submission.Commit != ""
		if submittedHere && workspace.Pending(&issue) && !baseHas(ctx, p, s, issue.Submission.Commit) {
			facts.Unlanded = append(facts.Unlanded, named)
		}
		if engine.WorktreeOf(&issue) == s.Key && issue.Status != todo.Closed {
			facts.Unfinished = append(facts.Unfinished, named)
		}
	}
	return facts, ctx.Err()
}

// worktreeUse is the unsettled issues and the live sessions that have to do with one worktree.
type worktreeUse struct {
	issues   []todo.Issue
	sessions []removal.Session
}

func useOf(t *engine.Txn, id session.Worktree) worktreeUse {
	var use worktreeUse
	for _, issue := range t.Issues().Unsettled() {
		if engine.WorktreeOf(&issue) == id || issue.Submission.Worktree == id {
			use.issues = append(use.issues, issue)
		}
	}
	for _, s := range t.Sessions().Running() {
		if s.Worktree != id || t.IsStale(s) {
			continue
		}
		use.sessions = append(use.sessions, removal.Session{
			Description: t.DescribeSession(s.ID),
			Agent:       s.Actor.Kind.IsAgent(),
			Caller:      s.Actor.Is(t.Me.Actor) && s.Forced == t.Me.Forced,
			HoldsIssue:  len(t.Issues().HeldBy(s.ID)) > 0,
		})
	}
	return use
}

// baseHas reports whether the checkout's base, or its upstream, is known to have a commit's changes. Git
// before 2.38 cannot look for changes that were squashed or rebased, and then the answer is no.
func baseHas(ctx context.Context, p *engine.Project, s engine.Checkout, commit string) bool {
	if s.Base.Tip == "" {
		return false
	}
	held, err := p.Repo.Holds(ctx, s.Base.Base, commit)
	if err == nil && held {
		return true
	}
	// A squash on the upstream is on the workspace's record by now, so only the commit itself is looked for there.
	if upstream := s.Base.Upstream.Tip; upstream != "" && upstream != s.Base.Tip {
		held, err = p.Repo.IsAncestor(ctx, commit, upstream)
	}
	return err == nil && held
}

// unmerged lists the commits at the checkout's HEAD whose changes its base lacks.
func unmerged(ctx context.Context, p *engine.Project, s engine.Checkout) ([]removal.Commit, error) {
	if s.Head == "" || baseHas(ctx, p, s, s.Head) {
		return nil, nil
	}
	commits, err := p.Repo.Commits(ctx, s.Head, s.Base.Tip, s.Base.Squashed, s.Base.Upstream.Tip)
	var unmerged []removal.Commit
	for _, commit := range commits {
		unmerged = append(unmerged, removal.Commit{Hash: commit.Hash, Subject: commit.Subject})
	}
	return unmerged, err
}

// stranded lists the commits that only the checkout remembers, and whose changes its base lacks.
func stranded(ctx context.Context, p *engine.Project, s engine.Checkout) ([]removal.Commit, error) {
	commits, err := p.Repo.StrandedCommits(ctx, s.Worktree)
	var stranded []removal.Commit
	for _, commit := range commits {
		if !baseHas(ctx, p, s, commit.Hash) {
			stranded = append(stranded, commit)
		}
	}
	return stranded, err
}
