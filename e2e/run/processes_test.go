//go:build unix

package run_test

import (
	"fmt"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

func TestAnAgentThatGivesItsResultAndKeepsRunningIsEndedAndItsWorkCounts(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", "work; done_for 0.10; hang")
	p.expect(p.Try("run", "--json", "--reviewer", "none"), want{reason: "waiting", waiting: ids(id)})
	p.isGone(p.pid("pid-" + id))
	p.started("worker", id, 1)
}

func TestAnAgentThatLeavesItsOutputOpenIsNotWaitedFor(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.expect(p.Try(agents("work; sleep 600 & echo $! > $OUT/server", "approve")...), want{reason: "drained", landed: ids(id)})
	p.isGone(p.pid("server"))
}

func TestAWorkerThatAsksAndWaitsGivesUpItsSlot(t *testing.T) {
	p := newProject(t)
	id := p.Create("Unclear")
	result := p.Try(agents("work; td ask 'Which zone'; hang", "approve")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.has(p.outcomes(id), "asked")
}

func TestASilentAgentIsRetriedButOneInALongCommandIsLeftAlone(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", claudeBegins+`test $N = 1 && hang
		echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{}}]}}'
		sleep 9; work; done_for 0`)
	result := p.Try("run", "--json", "--reviewer", "none", "--silence", "6s")
	p.expect(result, want{reason: "waiting", waiting: ids(id)})
	p.has(p.outcomes(id), "timed_out submitted passed")
}

func TestTimeAsleepCountsAgainstNoAgent(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	run := p.start(agents("work; echo $$ > $OUT/pid; await awake; sleep 1", "", "--timeout", "12s", "--attempts", "1")...)
	p.pid("pid")
	run.signal(syscall.SIGSTOP)
	time.Sleep(13 * time.Second)
	run.signal(syscall.SIGCONT)
	p.touch("awake")
	p.expect(run.wait(), want{reason: "waiting", waiting: ids(id)})
}

func TestAnAgentThatWaitsForPermissionIsReportedAndTheRestGoOn(t *testing.T) {
	p := newProject(t)
	asks, other := p.Create("Asks", "-p", "P0"), p.Create("Other")
	worker := fmt.Sprintf(`if test $TD_ISSUE = %s; then printf 'Do you trust this folder? [y/n] '; hang; fi; work`, asks)
	result := p.Try(agents(worker, "approve", "--attempts", "1", "-j", "2")...)
	p.expect(result, want{status: 1, reason: "blocked", landed: ids(other), blocked: ids(asks)})
	p.has(result.Get("reasons."+asks).String(), "needs a permission", "Do you trust this folder?")
}

func TestTheFirstCtrlCLetsWhatRunsFinishAndStartsNothing(t *testing.T) {
	p := newProject(t)
	first, second := p.Create("First", "-p", "P0"), p.Create("Second")
	run := p.start(agents("echo $$ > $OUT/pid; await go; work", "approve")...)
	p.pid("pid")
	run.signal(syscall.SIGINT)
	run.says("Ctrl-C again")
	p.touch("go")
	p.expect(run.wait(), want{status: 1, reason: "interrupted", cutOff: ids(first)})
	p.isIn(first, "in_review")
	p.started("worker", second, 0)
}

// stubborn leaves uncommitted work, and a grandchild that has a session of its own and ignores SIGTERM.
const stubborn = `work; test $N = 1 || exit 0
	setsid sh -c 'trap "" TERM; echo $$ > $OUT/grandchild; while :; do sleep 1; done' & await grandchild; hang`

func needSetsid(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("there is no setsid")
	}
}

func TestASecondCtrlCEndsEveryProcessAndKeepsTheWork(t *testing.T) {
	needSetsid(t)
	p := newProject(t)
	id := p.Create("Parse")
	run := p.start(agents(stubborn, "approve")...)
	child, grandchild := p.pid("pid-"+id), p.pid("grandchild")
	run.signal(syscall.SIGINT)
	run.says("Ctrl-C again")
	run.signal(syscall.SIGINT)
	p.expect(run.wait(), want{status: 1, reason: "interrupted", cutOff: ids(id)})
	p.isGone(child)
	p.isGone(grandchild)
	status := p.TD("status").Stdout
	p.lacks(status, "died")
	p.lacks(status, "Others are working on")

	p.expect(p.Try(agents(stubborn, "approve", "--attempts", "1")...), want{reason: "drained", landed: ids(id)})
	p.has(p.Git("show", "main:"+id+".txt"), "try 1\ntry 2")
	p.lacks(p.TD("digest").Stdout, "Died")
}

func TestATimeoutEndsEveryProcessAndKeepsTheWork(t *testing.T) {
	needSetsid(t)
	p := newProject(t)
	id := p.Create("Parse")
	result := p.Try(agents(stubborn, "", "--timeout", "8s", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.isGone(p.pid("grandchild"))
	p.has(p.workspace(id).Git("status", "--short"), id+".txt")
}

func TestAfterAKillTheNextRunEndsTheOrphansAndNoOtherProcess(t *testing.T) {
	needSetsid(t)
	p := newProject(t)
	id := p.Create("Parse")
	run := p.start(agents(stubborn, "approve")...)
	child, grandchild := p.pid("pid-"+id), p.pid("grandchild")
	// It has the worker's name, directory and variables, but the run did not start it.
	bystander := p.workspace(id).With("TD_ISSUE="+id).Command("sleep", "600")
	if err := bystander.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = bystander.Process.Kill()
		_ = bystander.Wait()
	}()
	run.kill()

	p.expect(p.Try(agents(stubborn, "approve", "--attempts", "1")...), want{reason: "drained", landed: ids(id)})
	p.isGone(child)
	p.isGone(grandchild)
	if !p.isRunning(bystander.Process.Pid) {
		t.Error("the run ended a process that it did not start")
	}
	p.has(p.TD("digest").Stdout, "Died (1)")
	p.leftNothing()
}

func TestASecondRunLeavesTheFirstOnesWorkerAlone(t *testing.T) {
	p := newProject(t)
	id := p.Create("Slow")
	p.start(agents("hang", "approve")...)
	pid := p.pid("pid-" + id)
	other := p.Create("Quick")
	p.expect(p.Try(agents("work", "", "--filter", "id = "+id)...), want{reason: "drained"})
	if !p.isRunning(pid) {
		t.Error("the first run's worker was ended")
	}
	p.isIn(other, "open")
}

// killAt kills a run while a git hook holds it up, and then lets git go on.
func (p project) killAt(hook, condition string, args []string) {
	p.hook(hook, `test -e $OUT/killed && exit; `+condition+` || exit 0
		echo $$ > $OUT/hook; while ! test -e $OUT/killed; do sleep 0.05; done`)
	run := p.start(args...)
	pid := p.pid("hook")
	run.kill()
	p.touch("killed")
	p.until("the hook to end", func() bool { return !p.isRunning(pid) })
}

func TestARunThatIsKilledBetweenTwoStepsIsFinishedByTheNextWithNoWorkRedone(t *testing.T) {
	t.Parallel()
	for name, at := range map[string]struct{ hook, condition string }{
		"worktree and record":   {"post-checkout", "true"},
		"commit and submission": {"post-commit", "true"},
		"merge and record":      {"reference-transaction", `test $1 = committed && grep -q refs/heads/main`},
		"removal and branch":    {"reference-transaction", `test $1 = prepared && grep -qE ' 0{40} refs/heads/td-'`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			id := p.Create("Parse")
			args := agents("work", "approve", "--attempts", "1")
			p.killAt(at.hook, at.condition, args)
			if result := p.Try(args...); result.Status != 0 {
				t.Fatal(result)
			}
			p.has(p.TD("show", id, "--json").Stdout, `"landing":"landed"`)
			p.started("worker", id, 1)
			p.started("reviewer", id, 1)
			p.leftNothing()
		})
	}
}

func TestAWorkspaceWhoseSetupWasKilledIsSetUpAgain(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "workspace.setup", `test -e $OUT/pid || { echo $$ > $OUT/pid; exec sleep 600; }; touch $OUT/set-up`)
	id := p.Create("Parse")
	args := agents("test -e $OUT/set-up && work", "approve", "--attempts", "1")
	run := p.start(args...)
	pid := p.pid("pid")
	run.kill()
	p.expect(p.Try(args...), want{reason: "drained", landed: ids(id)})
	p.isGone(pid)
}

func TestAReviewThatIsKilledIsDoneAgainAndItsCheckoutGoes(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	args := agents("work", "test $N = 1 && hang; approve", "--attempts", "1")
	run := p.start(args...)
	pid := p.pid("pid-" + id)
	run.kill()
	p.expect(p.Try(args...), want{reason: "drained", landed: ids(id)})
	p.isGone(pid)
	p.leftNothing()
}

func TestCtrlCDoesNotWaitForTheLastNotification(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "run.notify", `echo $$ > $OUT/pid; exec sleep 600`)
	run := p.start(agents("work", "approve")...)
	pid := p.pid("pid")
	run.signal(syscall.SIGINT)
	result := run.wait()
	p.expect(result, want{reason: "drained"})
	p.lacks(result.Stderr, "run.notify")
	p.isGone(pid)
}
