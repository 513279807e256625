package journaling

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Pack renders a briefing on one issue. It runs no git, so that hooks can afford it.
func Pack(ctx context.Context, p *engine.Project, req api.PackRequest) (api.RenderedPack, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.RenderedPack, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return api.RenderedPack{}, err
		}
		pack, mode := t.PackOf(issue), cmp.Or(req.Mode, journal.Compact)
		pack.Related = finding.Related(t, pack)
		markdown, err := pack.Markdown(mode, req.Budget)
		return api.RenderedPack{Issue: issue.ID, Mode: mode, Text: markdown, Entries: len(pack.Timeline)}, err
	})
}

// contextBudget keeps a context well within what agents read of a command's output.
const contextBudget = 16 << 10

// Context is a full pack, with what happened in the issue's worktree since the
// last handoff. The budget is in bytes, or 0 for the default.
func Context(ctx context.Context, p *engine.Project, ref string, budget int) (api.IssueContext, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.IssueContext, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.IssueContext{}, err
		}
		detail := finding.Detail(t, &issue)
		pack := journal.Pack{Issue: issue, Timeline: detail.Timeline, Links: detail.Files}
		if pack.Code, err = codeSinceHandoff(t, pack); err != nil {
			return api.IssueContext{}, err
		}
		pack.Related = finding.Related(t, pack)
		markdown, err := pack.Markdown(journal.Full, cmp.Or(budget, contextBudget))
		return api.IssueContext{Detail: detail, Related: pack.Related, Code: pack.Code, Text: markdown}, err
	})
}

// codeSinceHandoff falls back on the commit that the work began from.
func codeSinceHandoff(t *engine.Txn, pack journal.Pack) (journal.CodeChanges, error) {
	issue := pack.Issue
	handoff, handedOff := journal.LastHandoff(pack.Timeline)
	if issue.Status == todo.Closed || !handedOff && !issue.Claim.Held() {
		return journal.CodeChanges{}, nil
	}
	author, _ := t.Sessions().Get(handoff.Session)
	where := cmp.Or(issue.Claim.Worktree, issue.Workspace, author.Worktree, t.Me.Worktree)
	w, ok := t.Project.PresentWorktree(where)
	if !ok {
		if t.Project.Repo != nil && where != t.Me.Worktree {
			t.Warn("the worktree of %s is gone; its last handoff names the branch and commit", issue.ID)
		}
		return journal.CodeChanges{}, nil
	}
	at, err := t.Snapshot(where)
	if err != nil {
		return journal.CodeChanges{}, err
	}
	code := journal.CodeChanges{Worktree: w.Root, Branch: at.Branch, Commits: []string{}, Files: []string{}, Dirty: lists.NonNil(at.Dirty)}
	since := cmp.Or(handoff.Git.Commit, issue.Claim.Commit)
	if since == "" {
		return code, nil
	}
	changes, err := changesBetween(t, w, since, at.Commit)
	if changes != nil {
		code.Since, code.Commits, code.Files = since, changes.Commits, changes.Files
	}
	return code, err
}

// changesBetween is nil, with a warning, if git no longer has one of the commits.
func changesBetween(t *engine.Txn, w git.Worktree, since, tip string) (*journal.CodeChanges, error) {
	changes, err := engine.Fact(t, "changes "+since+" "+tip, func(ctx context.Context) (*journal.CodeChanges, error) {
		if slices.ContainsFunc([]string{since, tip}, func(commit string) bool {
			_, err := t.Project.Repo.Resolve(ctx, w, commit)
			return err != nil
		}) {
			return nil, nil
		}
		commits, err := t.Project.Repo.Commits(ctx, tip, since)
		if err != nil {
			return nil, err
		}
		files, err := t.Project.Repo.ChangedFiles(ctx, since, tip)
		changes := &journal.CodeChanges{Commits: []string{}, Files: lists.NonNil(files)}
		for _, commit := range commits {
			changes.Commits = append(changes.Commits, fmt.Sprintf("%.7s %s", commit.Hash, commit.Subject))
		}
		return changes, err
	})
	if changes == nil && err == nil {
		t.Warn("git cannot compare %.7s with %.7s: one of them is not in this repository", since, tip)
	}
	return changes, err
}

// PullRequest covers the commits that were submitted or, before that, those made so far.
func PullRequest(ctx context.Context, p *engine.Project, ref string) (api.PullRequest, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.PullRequest, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.PullRequest{}, err
		}
		pack := t.PackOf(issue)
		since, tip := issue.Submission.Since, issue.Submission.Commit
		if issue.Claim.Held() && issue.Status != todo.InReview {
			at, err := t.Head(issue.Claim.Worktree)
			if err != nil {
				return api.PullRequest{}, err
			}
			since, tip = issue.Claim.Commit, at.Commit
		}
		if w, ok := t.Project.PresentWorktree(t.Project.CurrentWorktree()); ok && since != "" && tip != "" {
			changes, err := changesBetween(t, w, since, tip)
			if err != nil {
				return api.PullRequest{}, err
			}
			lists.Assign(&pack.Code, changes)
		}
		return api.PullRequest{Issue: issue.ID, Title: issue.Title, Text: pack.PullRequest()}, nil
	})
}

// Artifacts extracts an issue's artifacts from its texts, and finds its relatives.
func Artifacts(ctx context.Context, p *engine.Project, ref string) (api.IssueArtifacts, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.IssueArtifacts, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.IssueArtifacts{}, err
		}
		pack := t.PackOf(issue)
		return api.IssueArtifacts{Issue: issue.ID, Artifacts: pack.Artifacts(), Related: finding.Related(t, pack)}, nil
	})
}
