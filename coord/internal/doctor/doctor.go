package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/agent/setup"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/sys/netfs"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Examine examines the store and its surroundings. A check that fails is a finding.
func Examine(ctx context.Context, p *engine.Project, req api.Checkup) (api.Diagnosis, error) {
	wasLinked := p.Store.BackupCurrent() // any mending of the log or the index links it too
	// The log comes first, since any other read would mend the index unasked.
	findings := checkLog(ctx, p, req.Fix)
	readable := healthy(findings)
	findings = append(findings, checkDiverged(ctx, p, req.Fix)...)
	findings = append(findings, checkWritable(p), checkBackup(ctx, p, req.Fix, wasLinked), checkFileSystem(p), checkGit(ctx, p))
	if readable {
		work, err := engine.Read(ctx, p, func(t *engine.Txn) ([]api.Finding, error) { return append(checkSessions(t), checkWorktrees(t)...), nil })
		if err != nil {
			work = []api.Finding{failed("sessions", err)}
		}
		findings = append(findings, work...)
	}
	findings = append(findings, checkGuard(ctx, p)...)
	findings = append(findings, checkAgents(p)...)
	findings = append(findings, checkHooksRan(p)...)
	if req.Program != "" {
		findings = append(findings, checkPath(p, req.Program))
	}
	return api.Diagnosis{Healthy: healthy(findings), Findings: findings}, ctx.Err()
}

func healthy(findings []api.Finding) bool {
	return !slices.ContainsFunc(findings, func(f api.Finding) bool { return f.Health == api.HealthProblem })
}

func finding(check string, health api.Health, format string, args ...any) api.Finding {
	return api.Finding{Check: check, Health: health, Detail: fmt.Sprintf(format, args...)}
}

func advise(f api.Finding, format string, args ...any) api.Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

func failed(check string, err error) api.Finding {
	f := finding(check, api.HealthProblem, "%v", err)
	if f.Hint = fault.From(err).Hint; f.Hint == "" {
		f.Hint = "remove that cause, and run td doctor again"
	}
	return f
}

// checkLog gives the log's finding and, if that could be read, the index's.
func checkLog(ctx context.Context, p *engine.Project, fix bool) []api.Finding {
	log := finding("log", api.HealthOK, "every line's checksum holds")
	index := finding("index", api.HealthOK, "equals a replay of the log")
	switch err := p.Store.Verify(ctx); {
	case err == nil:
	case errors.Is(err, store.ErrIndexDiffers) && !fix:
		index = advise(failed("index", err), "derive it again, which loses nothing, with: td doctor --fix")
	case errors.Is(err, store.ErrIndexDiffers):
		index = finding("index", api.HealthFixed, "derived again: %v", err)
		if _, err := p.Store.Rebuild(ctx); err != nil {
			index = failed("index", err)
		}
	case fault.Is(err, fault.DamagedLog) && fix:
		return []api.Finding{mendLog(ctx, p)}
	default:
		return []api.Finding{failed("log", err)}
	}
	return []api.Finding{log, index}
}

func checkWritable(p *engine.Project) api.Finding {
	if err := p.Store.Writable(); err != nil {
		return failed("store", err)
	}
	return finding("store", api.HealthOK, "%s is writable", p.Store.Dir)
}

func checkBackup(ctx context.Context, p *engine.Project, fix, wasLinked bool) api.Finding {
	const check = "backup"
	switch {
	case p.Repo == nil:
		return finding(check, api.HealthOK, "none is needed without git")
	case p.Store.BackupCurrent() && (wasLinked || !fix):
		return finding(check, api.HealthOK, "the log would outlive git clean")
	case !fix:
		return advise(finding(check, api.HealthProblem, "git clean -fdx would lose history: the log's link in %s is missing or old", p.Store.Backup), "link it again with: td doctor --fix")
	}
	if err := p.Store.MendBackup(ctx); err != nil {
		return advise(failed(check, err), "run td doctor --fix where %s is writable and on the log's file system", p.Store.Backup)
	}
	return finding(check, api.HealthFixed, "linked the log into %s again", p.Store.Backup)
}

func checkFileSystem(p *engine.Project) api.Finding {
	const check = "file_system"
	switch kind, err := netfs.Kind(p.Store.Dir); {
	case err != nil:
		return failed(check, err)
	case kind != "":
		return advise(finding(check, api.HealthProblem, "the store is on a network file system (%s), where its lock may not keep other machines out", kind), "move the repository to a local disk")
	default:
		return finding(check, api.HealthOK, "local")
	}
}

func checkGit(ctx context.Context, p *engine.Project) api.Finding {
	const check, upgrade = "git", "install git 2.38 or later"
	if p.Repo == nil {
		return advise(finding(check, api.HealthNotice, "not a git repository, so there are no workspaces, and approvals name no commit"), "git init")
	}
	version, canMerge, err := p.Repo.Version(ctx)
	if err != nil {
		return advise(failed(check, err), upgrade)
	}
	if !canMerge {
		return advise(finding(check, api.HealthProblem, "version %s cannot forecast conflicts or land work", version), upgrade)
	}
	worktrees, _ := p.Repo.Worktrees() // checkWorktrees reports a failure to list them
	for _, w := range worktrees {
		if err := p.Repo.CheckAccess(ctx, w); err != nil && !w.Missing {
			return failed(check, err)
		}
	}
	return finding(check, api.HealthOK, "version %s", version)
}

// checkSessions looks for work that was dropped. A session that is merely over,
// or that handed off or submitted before it ended, did nothing wrong.
func checkSessions(t *engine.Txn) []api.Finding {
	const check = "sessions"
	var findings []api.Finding
	running, stale := t.Sessions().Running(), 0
	for _, s := range running {
		if !t.IsStale(s) {
			continue
		}
		stale++
		for _, issue := range t.LoadIssues(t.Issues().HeldBy(s.ID)) {
			if issue.Status == todo.InProgress && issue.Claim.Phase != todo.HandedOff && issue.Claim.Phase != todo.Moved {
				findings = append(findings, advise(finding(check, api.HealthProblem, "%s is stale, and left %s in progress with no handoff", t.DescribeSession(s.ID), issue.ID), "take it over with td start %s, or put it back with td session cleanup", issue.ID))
			}
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{finding(check, api.HealthOK, "%d live and %d stale; none has dropped its work", len(running)-stale, stale)}
}

func checkWorktrees(t *engine.Txn) []api.Finding {
	const check = "worktrees"
	if t.Project.Repo == nil {
		return nil
	}
	worktrees, err := t.Project.Repo.Worktrees()
	if err != nil {
		return []api.Finding{failed(check, err)}
	}
	var findings []api.Finding
	for _, w := range worktrees {
		if w.Missing {
			findings = append(findings, advise(finding(check, api.HealthProblem, "%s has vanished", w.Root), "if it was moved, run git worktree repair in its new place; if it was deleted: td workspace rm %s",
				text.ShellWord(w.Root)))
		}
	}
	for _, issue := range t.Issues().Unsettled() {
		if at := issue.Claim.Worktree; issue.Status == todo.InProgress && at != "" && t.Project.RootOf(at) == "" {
			findings = append(findings, advise(finding(check, api.HealthNotice, "%s is in progress in the worktree %q, which is gone", issue.ID, at), "see what it had done with td context %s, and carry on with td start %[1]s", issue.ID))
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{finding(check, api.HealthOK, "%s, none vanished", text.Count(len(worktrees), "worktree"))}
}

func checkAgents(p *engine.Project) []api.Finding {
	const check = "agents"
	var findings []api.Finding
	for _, status := range p.AgentSettings().Check() {
		health := api.HealthNotice
		switch status.State {
		case setup.Complete:
			health = api.HealthOK
		case setup.Broken:
			health = api.HealthProblem
		}
		findings = append(findings, advise(finding(check, health, "%s: %s", status.Agent, status.Detail), "%s", status.Fix))
	}
	if len(findings) > 0 {
		return findings
	}
	return []api.Finding{finding(check, api.HealthOK, "none is installed")}
}

func checkPath(p *engine.Project, program string) api.Finding {
	const check = "path"
	for _, dir := range filepath.SplitList(p.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		first, err := exec.LookPath(filepath.Join(dir, "td"))
		if err != nil {
			continue
		}
		if sameContent(first, program) {
			return finding(check, api.HealthOK, "td is %s", first)
		}
		return advise(finding(check, api.HealthProblem, "another td, %s, comes first on PATH, so agents and hooks run it and not this one", first), "remove it, or put %s before it on PATH", filepath.Dir(program))
	}
	return advise(finding(check, api.HealthNotice, "td is not on PATH, where agents and hooks look for it"), "add %s to PATH", filepath.Dir(program))
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
