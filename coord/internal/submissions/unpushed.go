package submissions

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Where work lands on a remote, the local base may have commits that its upstream lacks: a person's
// own, or those of issues that were worked on in the base's checkout. No other work may push them.

// findUnpushed fills in the commits that the work took from the local base.
func findUnpushed(t *engine.Txn, s *Survey, issue *todo.Issue, worktree session.Worktree) error {
	if !s.Base.Remote || len(s.Graph) == 0 || s.Base.Local == s.Base.Tip {
		return nil
	}
	if t.Project.IsElsewhere(worktree) {
		// The work was made on another clone's base. What it took from there is in no approved diff, and the rule
		// refuses it for that.
		return nil
	}
	head, err := t.Head(worktree)
	if err != nil {
		return err
	}
	if head.Branch == s.Base.Branch {
		// The work was committed to the base itself, so it is what came after the issue was started.
		s.Unpushed, err = fromBefore(t, s, issue.Claim.Commit)
		return err
	}
	key := fmt.Sprint("unpushed ", worktree, s.Base.Local, s.Base.Tip)
	s.Unpushed, err = engine.Fact(t, key, func(ctx context.Context) (landing.Set, error) {
		repo := t.Project.Repo
		ahead, err := repo.Parents(ctx, []string{s.Base.Local}, s.Base.Tip)
		unpushed := landing.Graph(ahead).Reach(s.Base.Local)
		// Someone may have merged the work into the local base, to try it.
		if w, found := t.Project.PresentWorktree(worktree); found {
			unpushed = unpushed.Without(landing.SetOf(repo.MadeIn(w)...))
		}
		return unpushed, err
	})
	return err
}

// fromBefore returns the commits of the graph that were there when the base was at start.
// If `git pull --rebase` has replaced them since, and one was no issue's, it returns their copies.
func fromBefore(t *engine.Txn, s *Survey, start string) (landing.Set, error) {
	if start == "" || s.Graph.Has(start) {
		return s.Graph.Reach(start), nil
	}
	repo := t.Project.Repo
	// Git fails on a start that it has collected as garbage, and then the diff shows all that the upstream lacks.
	replaced, err := engine.Fact(t, "replaced "+start+s.Base.Tip, func(ctx context.Context) (landing.Graph, error) {
		replaced, _ := repo.Parents(ctx, []string{start}, s.Base.Tip)
		return replaced, ctx.Err()
	})
	isNoIssues := func(commit string) bool { return len(t.Issues().WithCommit(commit)) == 0 }
	if err != nil || !slices.ContainsFunc(replaced.Reach(start).Sorted(), isNoIssues) {
		return nil, err
	}
	return engine.Fact(t, "copies "+start+s.Commit, func(ctx context.Context) (landing.Set, error) {
		copies, err := repo.CopiesIn(ctx, s.Commit, start)
		return landing.SetOf(copies...), err
	})
}

// warnOfUnpushed tells whoever submits that the work rests on a commit which no landing will push.
func warnOfUnpushed(t *engine.Txn, s *Survey, shown landing.Set) {
	if len(shown) == 0 {
		return
	}
	for _, commit := range s.Graph.Reach(s.Commit).Without(shown).Without(s.InBase()).Sorted() {
		if s.Unpushed[commit] && s.Owners[commit] == "" {
			t.Warn("%s builds on commit %.7s, which is only on the local %s, so it cannot land until %s has that",
				s.Issue, commit, s.Base.Branch, s.Base.Name())
			return
		}
	}
}

// HasYetToLand reports whether an issue that is being approved has work that its base lacks.
func HasYetToLand(t *engine.Txn, issue *todo.Issue) (bool, error) {
	submitted := issue.Submission
	base, err := BaseOf(t, submitted.Worktree)
	if err != nil {
		return false, err
	}
	if base.Remote {
		if submitted.Empty() && submitted.Branch == base.Branch {
			return false, nil // whatever the local base is ahead by, none of it is this issue's
		}
		if base.Upstream.Tip == "" {
			return !submitted.Empty(), nil // until the first fetch, nothing shows that the remote has it
		}
	}
	if err := t.RequireSubmitted(issue); err != nil {
		return false, err
	}
	return t.BaseLacks(submitted.Worktree, submitted.Commit)
}
