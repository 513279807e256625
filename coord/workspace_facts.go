package coord

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/removal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// removalFacts gathers what removal.Decide needs. A failure of git is one of the facts, so that
// --force can still remove a worktree that is damaged.
func (w Workspaces) removalFacts(ctx context.Context, s site) (removal.Facts, error) {
	repo := w.p.repo
	facts := removal.Facts{
		Name: s.name, Path: s.Root, Branch: s.branch, Base: s.base.branch,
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
		if other.ID != s.ID && !other.Missing && !s.Missing && s.Contains(other.Root) {
			facts.Inner = append(facts.Inner, other.Root)
		}
	}

	var unmergedErr, strandedErr, contentsErr error
	facts.Unmerged, unmergedErr = w.unmerged(ctx, s)
	facts.Stranded, strandedErr = w.stranded(ctx, s)
	facts.Contents, contentsErr = repo.Contents(ctx, s.Worktree)
	facts.Unreadable = cmp.Or(contentsErr, unmergedErr, strandedErr)

	use, err := read(ctx, w.p, func(t *txn) (worktreeUse, error) { return t.useOf(s.id), nil })
	if err != nil {
		return facts, err
	}
	facts.Sessions = use.sessions
	for _, issue := range use.issues {
		named := removal.Issue{ID: issue.ID, Status: issue.Status}
		submittedHere := issue.Submission.Worktree == s.id && issue.Submission.Commit != ""
		if submittedHere && workspace.Pending(&issue) && !w.baseHas(ctx, s, issue.Submission.Commit) {
			facts.Unlanded = append(facts.Unlanded, named)
		}
		if worktreeOf(&issue) == s.id && issue.Status != todo.Closed {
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

func (t *txn) useOf(id session.Worktree) worktreeUse {
	var use worktreeUse
	for _, issue := range t.Issues().Unsettled() {
		if worktreeOf(&issue) == id || issue.Submission.Worktree == id {
			use.issues = append(use.issues, issue)
		}
	}
	for _, s := range t.Sessions().Running() {
		if s.Worktree != id || t.isStale(s) {
			continue
		}
		use.sessions = append(use.sessions, removal.Session{
			Description: t.describe(s.ID),
			Agent:       s.Actor.Kind.IsAgent(),
			Caller:      s.Actor.Is(t.me.Actor) && s.Forced == t.me.Forced,
			HoldsIssue:  len(t.Issues().HeldBy(s.ID)) > 0,
		})
	}
	return use
}

// baseHas reports whether the site's base is known to have a commit's changes. Git before 2.38 cannot
// look for changes that were squashed or rebased, and then the answer is no.
func (w Workspaces) baseHas(ctx context.Context, s site, commit string) bool {
	if s.base.Tip == "" {
		return false
	}
	held, err := w.p.repo.Holds(ctx, s.base.Base, commit)
	return err == nil && held
}

// unmerged lists the commits at the site's HEAD whose changes its base lacks.
func (w Workspaces) unmerged(ctx context.Context, s site) ([]removal.Commit, error) {
	if s.head == "" || w.baseHas(ctx, s, s.head) {
		return nil, nil
	}
	commits, err := w.p.repo.Commits(ctx, s.head, s.base.Tip, s.base.Squashed)
	var unmerged []removal.Commit
	for _, commit := range commits {
		unmerged = append(unmerged, removal.Commit{Hash: commit.Hash, Subject: commit.Subject})
	}
	return unmerged, err
}

// stranded lists the commits that only the site remembers, and whose changes its base lacks.
func (w Workspaces) stranded(ctx context.Context, s site) ([]removal.Commit, error) {
	commits, err := w.p.repo.StrandedCommits(ctx, s.Worktree)
	var stranded []removal.Commit
	for _, commit := range commits {
		if !w.baseHas(ctx, s, commit.Hash) {
			stranded = append(stranded, commit)
		}
	}
	return stranded, err
}
