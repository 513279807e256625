package coord

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// PackRequest asks for an issue's pack.
type PackRequest struct {
	// Issue defaults to the caller's focus.
	Issue string
	// Mode defaults to compact, and Budget, in bytes, to the mode's own.
	Mode   journal.Mode
	Budget int
}

// RenderedPack is a pack, rendered as Markdown.
type RenderedPack struct {
	Issue todo.ID      `json:"task_id"`
	Mode  journal.Mode `json:"mode"`
	Text  string       `json:"text"`
	// Entries counts the timeline that the pack was drawn from.
	Entries int `json:"entries"`
}

// Pack renders a briefing on one issue. It runs no git, so that hooks can afford it.
func (j Journal) Pack(ctx context.Context, req PackRequest) (RenderedPack, error) {
	return read(ctx, j.p, func(t *txn) (RenderedPack, error) {
		issue, err := t.issueOrFocus(req.Issue)
		if err != nil {
			return RenderedPack{}, err
		}
		pack, mode := t.pack(issue), cmp.Or(req.Mode, journal.Compact)
		pack.Related = t.related(pack)
		markdown, err := pack.Markdown(mode, req.Budget)
		return RenderedPack{issue.ID, mode, markdown, len(pack.Timeline)}, err
	})
}

func (t *txn) pack(issue todo.Issue) journal.Pack {
	return journal.Pack{Issue: issue, Timeline: t.Entries().Of(issue.ID), Links: t.Links().Of(issue.ID)}
}

// IssueContext is all that a fresh agent needs to carry an issue on.
type IssueContext struct {
	Detail
	Related []journal.Relative  `json:"related"`
	Code    journal.CodeChanges `json:"git,omitzero"`
	// Text is the gist of it all, as Markdown.
	Text string `json:"text"`
}

// contextBudget keeps a context well within what agents read of a command's output.
const contextBudget = 16 << 10

// Context is a full pack, with what happened in the issue's worktree since the
// last handoff. The budget is in bytes, or 0 for the default.
func (j Journal) Context(ctx context.Context, ref string, budget int) (IssueContext, error) {
	return read(ctx, j.p, func(t *txn) (IssueContext, error) {
		issue, err := t.issueOrFocus(ref)
		if err != nil {
			return IssueContext{}, err
		}
		detail := t.detail(&issue)
		pack := journal.Pack{Issue: issue, Timeline: detail.Timeline, Links: detail.Files}
		if pack.Code, err = t.codeSinceHandoff(pack); err != nil {
			return IssueContext{}, err
		}
		pack.Related = t.related(pack)
		markdown, err := pack.Markdown(journal.Full, cmp.Or(budget, contextBudget))
		return IssueContext{detail, pack.Related, pack.Code, markdown}, err
	})
}

// codeSinceHandoff falls back on the commit that the work began from.
func (t *txn) codeSinceHandoff(pack journal.Pack) (journal.CodeChanges, error) {
	issue := pack.Issue
	handoff, handedOff := journal.LastHandoff(pack.Timeline)
	if issue.Status == todo.Closed || !handedOff && !issue.Claim.Held() {
		return journal.CodeChanges{}, nil
	}
	author, _ := t.Sessions().Get(handoff.Session)
	where := cmp.Or(issue.Claim.Worktree, issue.Workspace, author.Worktree, t.me.Worktree)
	w, ok := t.p.checkout(where)
	if !ok {
		if t.p.repo != nil && where != t.me.Worktree {
			t.warn("the worktree of %s is gone; its last handoff names the branch and commit", issue.ID)
		}
		return journal.CodeChanges{}, nil
	}
	at, err := t.snapshot(where)
	if err != nil {
		return journal.CodeChanges{}, err
	}
	code := journal.CodeChanges{Worktree: w.Root, Branch: at.Branch, Commits: []string{}, Files: []string{}, Dirty: listOf(at.Dirty)}
	since := cmp.Or(handoff.Git.Commit, issue.Claim.Commit)
	if since == "" {
		return code, nil
	}
	changes, err := t.changesBetween(w, since, at.Commit)
	if changes != nil {
		code.Since, code.Commits, code.Files = since, changes.Commits, changes.Files
	}
	return code, err
}

// changesBetween is nil, with a warning, if git no longer has one of the commits.
func (t *txn) changesBetween(w git.Worktree, since, tip string) (*journal.CodeChanges, error) {
	changes, err := fact(t, "changes "+since+" "+tip, func(ctx context.Context) (*journal.CodeChanges, error) {
		if slices.ContainsFunc([]string{since, tip}, func(commit string) bool {
			_, err := t.p.repo.Resolve(ctx, w, commit)
			return err != nil
		}) {
			return nil, nil
		}
		commits, err := t.p.repo.Commits(ctx, tip, since)
		if err != nil {
			return nil, err
		}
		files, err := t.p.repo.ChangedFiles(ctx, since, tip)
		changes := &journal.CodeChanges{Commits: []string{}, Files: listOf(files)}
		for _, commit := range commits {
			changes.Commits = append(changes.Commits, fmt.Sprintf("%.7s %s", commit.Hash, commit.Subject))
		}
		return changes, err
	})
	if changes == nil && err == nil {
		t.warn("git cannot compare %.7s with %.7s: one of them is not in this repository", since, tip)
	}
	return changes, err
}

// PullRequest describes an issue's work for a pull request, as Markdown.
type PullRequest struct {
	Issue todo.ID `json:"id"`
	Title string  `json:"title"`
	Text  string  `json:"text"`
}

// PullRequest covers the commits that were submitted or, before that, those made so far.
func (j Journal) PullRequest(ctx context.Context, ref string) (PullRequest, error) {
	return read(ctx, j.p, func(t *txn) (PullRequest, error) {
		issue, err := t.issueOrFocus(ref)
		if err != nil {
			return PullRequest{}, err
		}
		pack := t.pack(issue)
		since, tip := issue.Submission.Since, issue.Submission.Commit
		if issue.Claim.Held() && issue.Status != todo.InReview {
			at, err := t.head(issue.Claim.Worktree)
			if err != nil {
				return PullRequest{}, err
			}
			since, tip = issue.Claim.Commit, at.Commit
		}
		if w, ok := t.p.checkout(t.p.here()); ok && since != "" && tip != "" {
			changes, err := t.changesBetween(w, since, tip)
			if err != nil {
				return PullRequest{}, err
			}
			assign(&pack.Code, changes)
		}
		return PullRequest{issue.ID, issue.Title, pack.PullRequest()}, nil
	})
}

// IssueArtifacts is what an issue names.
type IssueArtifacts struct {
	Issue     todo.ID            `json:"id"`
	Artifacts journal.Artifacts  `json:"artifacts"`
	Related   []journal.Relative `json:"related"`
}

// Artifacts extracts an issue's artifacts from its texts, and finds its relatives.
func (j Journal) Artifacts(ctx context.Context, ref string) (IssueArtifacts, error) {
	return read(ctx, j.p, func(t *txn) (IssueArtifacts, error) {
		issue, err := t.issueOrFocus(ref)
		if err != nil {
			return IssueArtifacts{}, err
		}
		pack := t.pack(issue)
		return IssueArtifacts{issue.ID, pack.Artifacts(), t.related(pack)}, nil
	})
}
