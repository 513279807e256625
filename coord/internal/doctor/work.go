package doctor

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

const sessionsCheck checkName = "sessions"

// checkWork runs the checks that read the store, and so need a sound log.
func checkWork(ctx context.Context, p *engine.Project) []api.Finding {
	findings, err := engine.Read(ctx, p, func(t *engine.Txn) ([]api.Finding, error) {
		return slices.Concat(checkSessions(t), checkWorktrees(t)), nil
	})
	if err != nil {
		return []api.Finding{sessionsCheck.failed(err)}
	}
	return findings
}

// checkSessions looks for issues that a stale session left in progress. A stale session is no problem in itself, nor
// is one that handed its work off or submitted it before it ended.
func checkSessions(t *engine.Txn) []api.Finding {
	var findings []api.Finding
	live, stale := 0, 0
	for _, s := range t.Sessions().Running() {
		if !t.IsStale(s) {
			live++
			continue
		}
		stale++
		for _, issue := range t.LoadIssues(t.Issues().HeldBy(s.ID)) {
			passedOn := issue.Claim.Phase == todo.HandedOff || issue.Claim.Phase == todo.Moved
			if issue.Status != todo.InProgress || passedOn {
				continue
			}
			who := t.DescribeSession(s.ID)
			f := sessionsCheck.problem("%s is stale, and left %s in progress with no handoff", who, issue.ID)
			f = withHint(f, "take it over with td start %s, or put it back with td session cleanup", issue.ID)
			findings = append(findings, f)
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{sessionsCheck.ok("%d live and %d stale; none has dropped its work", live, stale)}
}

// checkWorktrees looks for worktrees whose directory is gone, and for issues in progress in such a worktree.
func checkWorktrees(t *engine.Txn) []api.Finding {
	const check checkName = "worktrees"
	if t.Project.Repo == nil {
		return nil
	}
	worktrees, err := t.Project.Repo.Worktrees()
	if err != nil {
		return []api.Finding{check.failed(err)}
	}
	var findings []api.Finding
	for _, w := range worktrees {
		if !w.Missing {
			continue
		}
		const hint = "if it was moved, run git worktree repair in its new place; if it was deleted: td workspace rm %s"
		findings = append(findings, withHint(check.problem("%s has vanished", w.Root), hint, text.ShellWord(w.Root)))
	}
	for _, issue := range t.Issues().Unsettled() {
		where := issue.Claim.Worktree
		vanished := where != "" && t.Project.RootOf(where) == "" && !t.Project.IsElsewhere(where)
		if issue.Status == todo.InProgress && vanished {
			f := check.notice("%s is in progress in the worktree %q, which is gone", issue.ID, where)
			f = withHint(f, "see what it had done with td context %s, and carry on with td start %[1]s", issue.ID)
			findings = append(findings, f)
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{check.ok("%s, none vanished", text.Count(len(worktrees), "worktree"))}
}
