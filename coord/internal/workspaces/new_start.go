package workspaces

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// fetchPatience is how long a new workspace waits for the remote. It can do without, and others wait for their turn.
const fetchPatience = 20 * time.Second

// startOnBase chooses the commit at which a workspace starts: its base's tip, or that of the
// base's upstream if work lands there. If only the other of the two has a dependency, it starts from that.
func startOnBase(ctx context.Context, p *engine.Project, plan workspacePlan, branch string) (string, error) {
	base, err := plan.layout.BaseAt(ctx, branch)
	if err != nil || base.Upstream.Name == "" {
		return base.Local, err
	}
	if base.Remote {
		base.Upstream.Tip = latestUpstream(ctx, p, base)
	}
	needed := map[engine.Side]bool{}
	for _, commit := range plan.needs {
		needed[base.WhereIs(ctx, p.Repo, commit)] = true
	}
	const lacks = "starting from %s, since %s lacks work that %s depends on"
	switch {
	case needed[engine.OnlyUpstream] && needed[engine.OnlyLocal]:
		return mergeBothSides(ctx, p, base, plan.issue.ID)
	case base.Remote && needed[engine.OnlyLocal]: // It landed before land.mode was changed.
		p.Notify(fmt.Sprintf(lacks, branch, base.Upstream.Name, plan.issue.ID))
		return base.Local, nil
	case base.Remote:
		return base.Upstream.Tip, nil
	case needed[engine.OnlyUpstream]:
		p.Notify(fmt.Sprintf(lacks, base.Upstream.Name, branch, plan.issue.ID))
		return base.Upstream.Tip, nil
	default:
		return base.Local, nil
	}
}

func latestUpstream(ctx context.Context, p *engine.Project, base engine.Base) string {
	ctx, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	tip, err := p.Repo.FetchUpstream(ctx, base.Upstream, git.NeverPrompt)
	if err != nil {
		p.Notify(fmt.Sprintf("starting from %s as it is here, without fetching: %s", base.Name(), err))
		return base.Tip
	}
	return tip
}

// mergeBothSides makes a starting point for an issue that depends on work in each of a base and its upstream.
func mergeBothSides(ctx context.Context, p *engine.Project, base engine.Base, id todo.ID) (string, error) {
	upstream := base.Upstream
	merge, err := p.Repo.Merge(ctx, git.Base{Tip: base.Local}, upstream.Tip)
	if err != nil {
		return "", err
	}
	if len(merge.Conflicts) > 0 {
		return "", fault.New(fault.Conflict, "%s depends on work in both %s and %s, which conflict in %s",
			id, base.Branch, upstream.Name, lists.JoinFirst(5, merge.Conflicts, ", ")).
			WithHint("merge %s into %s, then make the workspace", upstream.Name, base.Branch)
	}
	p.Notify(fmt.Sprintf("starting from a merge of %s and %s, since %s depends on work in each",
		base.Branch, upstream.Name, id))
	message := fmt.Sprintf("Merge %s into %s", upstream.Name, base.Branch)
	return p.Repo.CommitTree(ctx, merge.Tree, message, "", base.Local, upstream.Tip)
}

// landedDependencies lists the commits that brought the work which an issue, or an epic above it,
// depends on. An epic's work is that of the issues below it.
func landedDependencies(t *engine.Txn, issue *todo.Issue) []string {
	var pending []todo.ID
	above := map[todo.ID]bool{}
	for at := *issue; at.ID != "" && !above[at.ID]; at, _ = t.Issues().Get(at.Parent) {
		above[at.ID] = true
		pending = append(pending, at.DependsOn...)
	}
	seen, commits := map[todo.ID]bool{}, map[string]bool{}
	for ; len(pending) > 0; pending = pending[1:] {
		dependency, found := t.Issues().Get(pending[0])
		if !found || seen[dependency.ID] {
			continue
		}
		seen[dependency.ID] = true
		commits[t.LandedAs(&dependency)] = true
		pending = append(pending, t.Issues().Children(dependency.ID)...)
	}
	return slices.Sorted(maps.Keys(commits))
}
