//go:build unix

package run_test

import (
	"strings"
	"testing"
)

func TestWorkIsCommittedOnItsOwnBranchWhereverTheWorkerSwitchedTo(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"main", "--detach"} {
		t.Run(target, func(t *testing.T) {
			p := newProject(t)
			p.TD("config", "set", "workspace.base", "main")
			p.Git("checkout", "-q", "--detach")
			before := p.Git("rev-parse", "main")
			id := p.Create("Parse")
			result := p.Try(agents("git checkout -q "+target+" && work", "")...)
			p.expect(result, want{reason: "waiting", waiting: ids(id)})
			if p.Git("rev-parse", "main") != before {
				t.Error("main moved with no review")
			}
			p.has(p.Git("ls-tree", "--name-only", id+"-parse"), id+".txt")
		})
	}
}

func TestAWorkerThatLeavesItsCommitsOnAnotherBranchIsToldAndLosesNothing(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	worker := `if test $N = 1; then work; git add -A; git commit -qm work; git checkout -qb other main; else git checkout -q -; fi`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("worker", id, 2), "the worktree is on other")
	p.has(p.Git("ls-files"), id+".txt")
}

func TestWorkThatSharesNoHistoryWithItsBaseGoesBackWithTheWayToMendIt(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	worker := `test $N = 2 && exec git reset --soft main
		work; git add -A; git reset --soft $(git commit-tree -m Rewritten $(git write-tree))`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("worker", id, 2), "no history in common", "git reset --soft")
}

func TestFilesThatTheSetupMadeReachEveryWorkerAndLandOnlyIfOneChangedThem(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "workspace.setup", "mkdir local; echo key > local/env; echo draft > generated")
	id := p.Create("Parse")
	worker := `test -e local/env || exit 1; test $N = 1 || { work; echo more >> generated; }`
	reviewer := `if test $N = 1; then td reject --reason again; else approve; fi`
	p.expect(p.Try(agents(worker, reviewer)...), want{reason: "drained", landed: ids(id)})
	p.has(p.outcomes(id), "no_change submitted passed rejected submitted passed approved")
	p.has(p.Git("ls-files"), "generated")
	p.lacks(p.Git("log", "--name-only"), "local/env")
	p.leftNothing()
}

func TestACommitHookThatHangsIsEndedAtTheTimeLimit(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	// The first run's worker has all the time it needs. The second only has to commit what that left.
	p.hook("pre-commit", "echo $$ > $OUT/hook; exec sleep 600")
	first := p.start(agents("work", "approve")...)
	p.pid("hook")
	first.kill()
	result := p.Try(agents("work", "approve", "--timeout", "1s", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.has(result.Get("reasons."+id).String(), "git commit", "time limit of 1s")
}

func TestRedactingReachesKeptPromptsAndOutput(t *testing.T) {
	const secret = "correct-horse-battery"
	p := newProject(t)
	id := p.Create("Parse")
	p.TD("log", id, "the key is "+secret)
	p.TD(agents("work; echo "+secret, "")...)
	kept := func() string {
		return p.TD("run", "log", id, "1").Stdout + p.TD("run", "log", id, "1", "--prompt").Stdout
	}
	p.has(kept(), secret)
	p.TD("redact", "ev-"+strings.TrimPrefix(id, "td-")+"-2", "--secret", secret)
	p.lacks(kept(), secret)
}
