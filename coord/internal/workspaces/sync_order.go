package workspaces

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// stacking is a workspace, and its place among the others.
type stacking struct {
	worktree git.Worktree
	name     string
	// lower is the workspace with the unfinished work that this one builds on, if any.
	lower session.Worktree
	// isBase says that other workspaces land on its branch, as on an epic's.
	isBase bool
}

// workspacesToSync finds the workspaces that a request names, and puts each after those that it builds on.
func workspacesToSync(ctx context.Context, p *engine.Project, req api.SyncRequest) ([]stacking, error) {
	if req.All && req.Workspace != "" {
		return nil, fault.New(fault.Usage, "name a workspace or give --all, not both")
	}
	s, err := surveyStacks(ctx, p)
	if err != nil {
		return nil, err
	}
	if !req.All {
		c, err := engine.FindCheckout(ctx, p, req.Workspace)
		if err != nil {
			return nil, err
		}
		if c.ID == git.MainID {
			return nil, fault.New(fault.InvalidInput, "%s is the main worktree, and no workspace", c.Root).
				WithHint("name one, or sync them all: td workspace sync --all")
		}
		return []stacking{s.stackingOf(ctx, c)}, nil
	}
	var ordered []stacking
	visited := map[session.Worktree]bool{}
	var visit func(engine.Checkout)
	visit = func(c engine.Checkout) {
		if visited[c.Key] || !s.isOurs(c) {
			return
		}
		visited[c.Key] = true
		stack := s.stackingOf(ctx, c)
		for _, other := range s.checkouts {
			if other.Key == stack.lower || other.Branch == c.Base.Branch {
				visit(other)
			}
		}
		ordered = append(ordered, stack)
	}
	for _, c := range s.checkouts {
		visit(c)
	}
	return ordered, ctx.Err()
}

// stacks is what it takes to tell which workspace builds on which.
type stacks struct {
	layout    *engine.Layout
	checkouts []engine.Checkout
	// issues has the unfinished issues of each worktree.
	issues map[session.Worktree][]todo.Issue
	// madeIn says in which worktree, of those with an unfinished issue, a commit was made.
	madeIn map[string]session.Worktree
}

func surveyStacks(ctx context.Context, p *engine.Project) (stacks, error) {
	s, err := engine.Read(ctx, p, func(t *engine.Txn) (stacks, error) {
		s := stacks{layout: t.Layout(), issues: map[session.Worktree][]todo.Issue{}, madeIn: map[string]session.Worktree{}}
		for _, issue := range t.Issues().UnderWay() {
			where := engine.WorktreeOf(&issue)
			s.issues[where] = append(s.issues[where], issue)
		}
		return s, nil
	})
	if err != nil {
		return s, err
	}
	s.checkouts, err = s.layout.Checkouts(ctx)
	for _, c := range s.checkouts {
		if c.ID == git.MainID || len(s.issues[c.Key]) == 0 {
			continue
		}
		for _, commit := range p.Repo.MadeIn(c.Worktree) {
			s.madeIn[commit] = c.Key
		}
	}
	return s, err
}

// isOurs passes over the main worktree, one that is on its base, and one that Tandem has no part in.
func (s stacks) isOurs(c engine.Checkout) bool {
	_, recorded := s.layout.Records[c.Key]
	used := recorded || len(s.issues[c.Key]) > 0
	return used && c.ID != git.MainID && c.HasOwnBranch()
}

// stackingOf goes by the record of the workspace or, for a stack that was made by hand, by where the nearest commit
// under its own was made.
func (s stacks) stackingOf(ctx context.Context, c engine.Checkout) stacking {
	stack := stacking{worktree: c.Worktree, name: c.Name}
	stack.isBase = slices.ContainsFunc(s.checkouts, func(other engine.Checkout) bool {
		return other.Key != c.Key && other.Base.Branch == c.Branch
	})
	// Git reuses the name of a worktree that was removed, so the lower one must be the older.
	record := s.layout.Records[c.Key]
	lower, known := s.layout.Records[record.StackedOn]
	if known && !lower.CreatedAt.After(record.CreatedAt) && len(s.issues[lower.Worktree]) > 0 {
		stack.lower = lower.Worktree
		return stack
	}
	// If git cannot read the branch, syncing it will say so.
	graph, _ := s.layout.Repo.Parents(ctx, []string{c.Head}, c.Base.Tip)
	for commit := c.Head; landing.Graph(graph).Has(commit) && len(graph[commit]) > 0; commit = graph[commit][0] {
		if where := s.madeIn[commit]; where != "" && where != c.Key {
			stack.lower = where
			break
		}
	}
	return stack
}
