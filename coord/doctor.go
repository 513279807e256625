package coord

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/netfs"
	"github.com/tandem/tandem/internal/setup"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Health is how one check came out.
type Health string

// Only a problem needs action. A notice may be just what the user wants.
const (
	HealthOK      Health = "ok"
	HealthNotice  Health = "notice"
	HealthProblem Health = "problem"
	HealthFixed   Health = "fixed"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Health Health `json:"status"`
	Detail string `json:"detail"`
	// Hint is what to do about it.
	Hint string `json:"hint,omitempty"`
	// Lost is what mending the log could not save from it, and Restored is the
	// records among that which the index still had.
	Lost     []string `json:"lost,omitempty"`
	Restored []string `json:"restored,omitempty"`
}

// Diagnosis is every finding.
type Diagnosis struct {
	// Healthy says that no finding is a problem.
	Healthy  bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// Checkup is a request to examine a project.
type Checkup struct {
	// Fix mends the log, the index and the log's copy, and nothing of the user's.
	Fix bool
	// Program, if not empty, is the td that a shell should find first.
	Program string
}

// Doctor examines the store and its surroundings. A check that fails is a finding.
func (p *Project) Doctor(ctx context.Context, req Checkup) (Diagnosis, error) {
	wasLinked := p.store.BackupCurrent() // any mending of the log or the index links it too
	// The log comes first, since any other read would mend the index unasked.
	findings := p.checkLog(ctx, req.Fix)
	readable := healthy(findings)
	findings = append(findings, p.checkDiverged(ctx, req.Fix)...)
	findings = append(findings, p.checkWritable(), p.checkBackup(ctx, req.Fix, wasLinked), p.checkFileSystem(), p.checkGit(ctx))
	if readable {
		work, err := read(ctx, p, func(t *txn) ([]Finding, error) { return append(t.checkSessions(), t.checkWorktrees()...), nil })
		if err != nil {
			work = []Finding{failed("sessions", err)}
		}
		findings = append(findings, work...)
	}
	findings = append(findings, p.checkGuard(ctx)...)
	findings = append(findings, p.checkAgents()...)
	findings = append(findings, p.checkHooksRan()...)
	if req.Program != "" {
		findings = append(findings, p.checkPath(req.Program))
	}
	return Diagnosis{Healthy: healthy(findings), Findings: findings}, ctx.Err()
}

func healthy(findings []Finding) bool {
	return !slices.ContainsFunc(findings, func(f Finding) bool { return f.Health == HealthProblem })
}

func finding(check string, health Health, format string, args ...any) Finding {
	return Finding{Check: check, Health: health, Detail: fmt.Sprintf(format, args...)}
}

func (f Finding) advise(format string, args ...any) Finding {
	f.Hint = fmt.Sprintf(format, args...)
	return f
}

func failed(check string, err error) Finding {
	f := finding(check, HealthProblem, "%v", err)
	if f.Hint = fault.From(err).Hint; f.Hint == "" {
		f.Hint = "remove that cause, and run td doctor again"
	}
	return f
}

// checkLog gives the log's finding and, if that could be read, the index's.
func (p *Project) checkLog(ctx context.Context, fix bool) []Finding {
	log := finding("log", HealthOK, "every line's checksum holds")
	index := finding("index", HealthOK, "equals a replay of the log")
	switch err := p.store.Verify(ctx); {
	case err == nil:
	case errors.Is(err, store.ErrIndexDiffers) && !fix:
		index = failed("index", err).advise("derive it again, which loses nothing, with: td doctor --fix")
	case errors.Is(err, store.ErrIndexDiffers):
		index = finding("index", HealthFixed, "derived again: %v", err)
		if _, err := p.store.Rebuild(ctx); err != nil {
			index = failed("index", err)
		}
	case fault.Is(err, fault.DamagedLog) && fix:
		return []Finding{p.mendLog(ctx)}
	default:
		return []Finding{failed("log", err)}
	}
	return []Finding{log, index}
}

func (p *Project) checkWritable() Finding {
	if err := p.store.Writable(); err != nil {
		return failed("store", err)
	}
	return finding("store", HealthOK, "%s is writable", p.store.Dir)
}

func (p *Project) checkBackup(ctx context.Context, fix, wasLinked bool) Finding {
	const check = "backup"
	switch {
	case p.repo == nil:
		return finding(check, HealthOK, "none is needed without git")
	case p.store.BackupCurrent() && (wasLinked || !fix):
		return finding(check, HealthOK, "the log would outlive git clean")
	case !fix:
		return finding(check, HealthProblem, "git clean -fdx would lose history: the log's link in %s is missing or old", p.store.Backup).
			advise("link it again with: td doctor --fix")
	}
	if err := p.store.MendBackup(ctx); err != nil {
		return failed(check, err).advise("run td doctor --fix where %s is writable and on the log's file system", p.store.Backup)
	}
	return finding(check, HealthFixed, "linked the log into %s again", p.store.Backup)
}

func (p *Project) checkFileSystem() Finding {
	const check = "file_system"
	switch kind, err := netfs.Kind(p.store.Dir); {
	case err != nil:
		return failed(check, err)
	case kind != "":
		return finding(check, HealthProblem, "the store is on a network file system (%s), where its lock may not keep other machines out", kind).
			advise("move the repository to a local disk")
	default:
		return finding(check, HealthOK, "local")
	}
}

func (p *Project) checkGit(ctx context.Context) Finding {
	const check, upgrade = "git", "install git 2.38 or later"
	if p.repo == nil {
		return finding(check, HealthNotice, "not a git repository, so there are no workspaces, and approvals name no commit").advise("git init")
	}
	version, canMerge, err := p.repo.Version(ctx)
	if err != nil {
		return failed(check, err).advise(upgrade)
	}
	if !canMerge {
		return finding(check, HealthProblem, "version %s cannot forecast conflicts or land work", version).advise(upgrade)
	}
	worktrees, _ := p.repo.Worktrees() // checkWorktrees reports a failure to list them
	for _, w := range worktrees {
		if err := p.repo.CheckAccess(ctx, w); err != nil && !w.Missing {
			return failed(check, err)
		}
	}
	return finding(check, HealthOK, "version %s", version)
}

// checkSessions looks for work that was dropped. A session that is merely over,
// or that handed off or submitted before it ended, did nothing wrong.
func (t *txn) checkSessions() []Finding {
	const check = "sessions"
	var findings []Finding
	running, stale := t.Sessions().Running(), 0
	for _, s := range running {
		if !t.isStale(s) {
			continue
		}
		stale++
		for _, issue := range t.load(t.Issues().HeldBy(s.ID)) {
			if issue.Status == todo.InProgress && issue.Claim.Phase != todo.HandedOff && issue.Claim.Phase != todo.Moved {
				findings = append(findings, finding(check, HealthProblem, "%s is stale, and left %s in progress with no handoff", t.describe(s.ID), issue.ID).
					advise("take it over with td start %s, or put it back with td session cleanup", issue.ID))
			}
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []Finding{finding(check, HealthOK, "%d live and %d stale; none has dropped its work", len(running)-stale, stale)}
}

func (t *txn) checkWorktrees() []Finding {
	const check = "worktrees"
	if t.p.repo == nil {
		return nil
	}
	worktrees, err := t.p.repo.Worktrees()
	if err != nil {
		return []Finding{failed(check, err)}
	}
	var findings []Finding
	for _, w := range worktrees {
		if w.Missing {
			findings = append(findings, finding(check, HealthProblem, "%s has vanished", w.Root).
				advise("if it was moved, run git worktree repair in its new place; if it was deleted: td workspace rm %s",
					text.ShellWord(w.Root)))
		}
	}
	for _, issue := range t.Issues().Unsettled() {
		if at := issue.Claim.Worktree; issue.Status == todo.InProgress && at != "" && t.p.root(at) == "" {
			findings = append(findings, finding(check, HealthNotice, "%s is in progress in the worktree %q, which is gone", issue.ID, at).
				advise("see what it had done with td context %s, and carry on with td start %[1]s", issue.ID))
		}
	}
	if len(findings) > 0 {
		return findings
	}
	return []Finding{finding(check, HealthOK, "%s, none vanished", text.Count(len(worktrees), "worktree"))}
}

func (p *Project) checkAgents() []Finding {
	const check = "agents"
	var findings []Finding
	for _, status := range p.agentSettings().Check() {
		health := HealthNotice
		switch status.State {
		case setup.Complete:
			health = HealthOK
		case setup.Broken:
			health = HealthProblem
		}
		findings = append(findings, finding(check, health, "%s: %s", status.Agent, status.Detail).advise("%s", status.Fix))
	}
	if len(findings) > 0 {
		return findings
	}
	return []Finding{finding(check, HealthOK, "none is installed")}
}

func (p *Project) checkPath(program string) Finding {
	const check = "path"
	for _, dir := range filepath.SplitList(p.getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		first, err := exec.LookPath(filepath.Join(dir, "td"))
		if err != nil {
			continue
		}
		if sameContent(first, program) {
			return finding(check, HealthOK, "td is %s", first)
		}
		return finding(check, HealthProblem, "another td, %s, comes first on PATH, so agents and hooks run it and not this one", first).
			advise("remove it, or put %s before it on PATH", filepath.Dir(program))
	}
	return finding(check, HealthNotice, "td is not on PATH, where agents and hooks look for it").advise("add %s to PATH", filepath.Dir(program))
}

func sameContent(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}
