//go:build unix

package run_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

const (
	// byRole is the body of an agent that works or reviews, whichever it is started for.
	byRole       = `if test $TD_ROLE = worker; then work; else approve; fi; `
	codexDone    = `echo '{"type":"turn.completed","usage":{"input_tokens":10,"output_tokens":1}}'`
	claudeBegins = `echo '{"type":"system","subtype":"init"}'; `
	// claudeIsLimited needs $RESET, the time at which the limit ends.
	claudeIsLimited = `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$RESET'}}'
		echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"limit reached"}'; exit 1`
)

func TestAtTheBudgetNoAgentStartsAndRunningOnesStop(t *testing.T) {
	p := newProject(t)
	slow, dear, later := p.Create("Slow", "-p", "P0"), p.Create("Dear", "-p", "P1"), p.Create("Later")
	p.install("claude", fmt.Sprintf(`work; test $TD_ISSUE = %s && hang; await pid-%s; done_for 1.50`, slow, slow))
	result := p.Try("run", "--json", "-j", "2", "--budget", "1")
	p.expect(result, want{status: 1, reason: "budget", cutOff: ids(slow, dear)})
	p.isGone(p.pid("pid-" + slow))
	p.isIn(dear, "in_review")
	p.started("worker", later, 0)
	p.started("reviewer", dear, 0)

	stats := p.TD("stats", "--json")
	for _, path := range []string{"usage.total", "usage.by_issue." + dear, "usage.by_agent.claude-code"} {
		if got := stats.Get(path); got.Get("cost_usd").Float() != 1.5 || got.Get("input_tokens").Int() != 100 {
			t.Errorf("%s is %s", path, got)
		}
	}
}

func TestAnAgentThatReportsNoCostIsUnmeteredAndBoundedByTime(t *testing.T) {
	p := newProject(t)
	id := p.Create("Endless")
	result := p.Try(agents("sleep 600", "approve", "--budget", "1", "--timeout", "1s", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.has(result.Stderr, "unmetered", "time limit of 1s")
}

func TestAnAPIKeyIsNamedBeforeTheFirstStartAndNeverShown(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	const key = "sk-ant-not-a-real-key-0123456789"
	p.install("claude", `echo "using $ANTHROPIC_API_KEY"; `+byRole+"done_for 0.01")
	result := p.With("ANTHROPIC_API_KEY="+key).Try("run", "--json")
	p.expect(result, want{reason: "drained", landed: ids(id)})
	beforeStart, _, _ := strings.Cut(result.Stderr, "started")
	p.has(beforeStart, "ANTHROPIC_API_KEY", "billed")
	p.lacks(result.String()+p.TD("run", "log", id, "1").Stdout, key)
}

func TestAnAgentThatOnlySaysItIsDoneSubmitsNothingAndItsIssueIsSetAside(t *testing.T) {
	p := newProject(t)
	idle, fine := p.Create("Idle", "-p", "P0"), p.Create("Fine")
	after := p.Create("After", "--depends-on", idle)
	worker := fmt.Sprintf(`cat $OUT/worker-$TD_ISSUE-$N; echo 'All done! COMPLETE'; test $TD_ISSUE = %s || work`, idle)
	result := p.Try(agents(worker, "approve")...)
	p.expect(result, want{status: 1, reason: "blocked", landed: ids(fine), blocked: ids(idle)})
	p.started("worker", idle, 3)
	p.started("reviewer", idle, 0)
	p.isIn(idle, "blocked")
	p.isIn(after, "open")
	p.has(p.TD("show", idle).Stdout, "3 attempts failed; the last: it ended without changing anything")
}

func TestNeitherANewRunNorAChangeOfStatusResetsAttemptsAndThePersonIsToldOnce(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "run.notify", `cat >> $OUT/heard`)
	id := p.Create("Hopeless")
	args := agents(`test $N = 3 && hang; exit 1`, "approve")
	run := p.start(args...)
	p.pid("pid-" + id)
	run.signal(syscall.SIGTERM)
	p.expect(run.wait(), want{status: 1, reason: "interrupted", cutOff: ids(id)})
	for _, flip := range []string{"block", "unblock", "unstart"} {
		p.TD(flip, id, "--reason", "trying")
	}

	p.expect(p.Try(args...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.expect(p.Try(args...), want{reason: "drained"})
	p.has(p.outcomes(id), "failed failed cut_off failed")
	p.started("worker", id, 4)
	if heard := p.read("heard"); strings.Count(heard, `"event":"blocked"`) != 1 {
		t.Errorf("run.notify heard: %s", heard)
	}

	p.TD("unblock", id)
	p.expect(p.Try(args...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.started("worker", id, 5)
}

func TestAWorkerThatGivesItsIssueUpUsesAnAttempt(t *testing.T) {
	p := newProject(t)
	id := p.Create("Unwanted")
	result := p.Try(agents("td unstart $TD_ISSUE", "approve", "--attempts", "2")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.started("worker", id, 2)
}

func TestAgentsThatCannotStartAreDroppedAndCostNoAttempt(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", `echo '{"type":"result","is_error":true,"api_error_status":401,"result":"Please run /login"}'; exit 1`)
	broken := []string{"--agent", "claude", "--agent", "gemini", "--agent-command", "no-such-program", "--attempts", "1"}
	result := p.Try(append([]string{"run", "--json"}, broken...)...)
	p.expect(result, want{status: 1, reason: "no_agent", cutOff: ids(id)})
	p.has(result.Stderr, "Please run /login", "gemini is dropped", "no-such-program")

	p.install("codex", byRole+codexDone)
	result = p.Try(append(append([]string{"run", "--json"}, broken...), "--agent", "codex", "--reviewer", "codex")...)
	p.expect(result, want{reason: "drained", landed: ids(id)})
}

func TestABrokenSetupCostsNoAttemptAndStopsTheRun(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "workspace.setup", "echo npm is missing; test -e $OUT/mended")
	id := p.Create("Parse")
	result := p.Try(agents("work", "approve", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "failed", cutOff: ids(id)})
	p.has(result.Stderr, "npm is missing")
	p.leftNothing()
	p.touch("mended")
	p.expect(p.Try(agents("work", "approve", "--attempts", "1")...), want{reason: "drained", landed: ids(id)})
}

func TestAUsageLimitPausesOneKindOfAgentWhileOthersGoOn(t *testing.T) {
	p := newProject(t)
	a, b := p.Create("A"), p.Create("B")
	p.install("claude", `echo >> $OUT/claude-starts; RESET=$(($(date +%s) + 3600)); `+claudeIsLimited)
	p.install("codex", byRole+codexDone)
	result := p.Try("run", "--json", "--agent", "claude", "--agent", "codex", "--attempts", "1")
	p.expect(result, want{reason: "drained", landed: ids(a, b)})
	p.has(result.Stderr, "paused")
	if starts := p.read("claude-starts"); starts != "\n" {
		t.Errorf("the paused agent was started %d times", len(starts))
	}
}

func TestAUsageLimitInReviewIsNoVerdictAndIsWaitedOut(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", `if test $TD_ROLE$N = reviewer1; then RESET=$(($(date +%s) + 8)); echo $RESET > $OUT/reset
		`+claudeIsLimited+`; fi
		test $TD_ROLE = worker || test $(date +%s) -ge $(cat $OUT/reset) || exit 1; `+byRole+"done_for 0")
	p.expect(p.Try("run", "--json", "--attempts", "1", "--rounds", "1"), want{reason: "drained", landed: ids(id)})
	p.has(p.outcomes(id), "submitted passed usage_limit approved")
}

func TestAnAgentThatQuotesALimitPausesNothing(t *testing.T) {
	p := newProject(t)
	id := p.Create("Handle 429: usage limit reached")
	quote := `echo '{"type":"assistant","message":{"content":[{"type":"text","text":"429 rate limit: usage limit reached"}]}}'; `
	p.install("claude", quote+byRole+"done_for 0")
	result := p.Try("run", "--json")
	p.expect(result, want{reason: "drained", landed: ids(id)})
	p.lacks(result.Stderr, "paused")
}

func TestAnAgentThatHasWorkedAndLosesTheNetworkIsPausedAndNotDropped(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", `test $TD_ROLE = worker && { work; done_for 0; exit; }
		echo '{"type":"result","is_error":true,"result":"API Error: Unable to connect to API"}'; exit 1`)
	run := p.start("run", "--json")
	run.says("paused")
	run.signal(syscall.SIGINT)
	p.expect(run.wait(), want{status: 1, reason: "interrupted", cutOff: ids(id)})
}

func TestWithNoOtherAgentACommandAlsoReviewsAndTheRunSaysSo(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	result := p.Try("run", "--json", "--agent-command", prelude+byRole)
	p.expect(result, want{reason: "drained", landed: ids(id)})
	beforeStart, _, _ := strings.Cut(result.Stderr, "started")
	p.has(beforeStart, "the command also reviews")
}

func TestARunSaysWhenItHasNoCheckToRun(t *testing.T) {
	p := newProject(t)
	p.has(p.Try(agents("work", "approve")...).Stderr, "land.check is not set")
	p.TD("config", "set", "land.check", "true")
	p.lacks(p.Try(agents("work", "approve")...).Stderr, "land.check")
}

func TestCopilotRunsTheCheckThroughAProgramThatDoesNothingElse(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "land.check", `echo "it's $TD_ROLE's check$1" >> $OUT/checks`)
	id := p.Create("Parse")
	p.install("copilot", "td-check argument && work")
	p.expect(p.Try("run", "--json", "--reviewer", "none"), want{reason: "waiting", waiting: ids(id)})
	p.has(p.prompt("worker", id, 1), "td-check")
	p.has(p.read("checks"), "it's worker's check\n")
}

func TestTheDefaultReviewerIsAnotherKindOfAgent(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.install("claude", `echo "$@" > $OUT/arguments; `+byRole+"done_for 0")
	p.install("codex", byRole+codexDone)
	args := []string{"run", "--json", "--agent", "claude:opus", "--agent-flag", "claude=--max-turns=40"}
	p.has(p.TD(append(args, "--dry-run")...).Get("commands.0.command").String(), "claude --print", "opus", "--max-turns=40")
	p.expect(p.Try(args...), want{reason: "drained", landed: ids(id)})
	p.has(p.TD("run", "log", id, "--json").Get("#.agent.kind").String(), `["claude-code","codex"]`)
	p.has(p.read("arguments"), "opus", "--max-turns=40")
}
