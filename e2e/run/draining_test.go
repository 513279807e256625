//go:build unix

package run_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/tdtest"
)

func TestABacklogLandsInTheOrderOfItsDependenciesAndChildren(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "review.policy", "strict")
	parent := p.Create("Dates", "-p", "P0", "--description", "Everything is in UTC.")
	child := p.Create("Parse", "--parent", parent, "--acceptance", "round-trips every sample")
	user := p.Create("Use it", "-p", "P0", "--depends-on", parent)
	p.Commit(".tandem/worker.md", "Tabs, not spaces.")
	p.Commit(".tandem/reviewer.md", "Insist on tests.")

	preview := p.TD(agents("work", "approve", "--dry-run")...)
	if got, want := preview.Get("order.#.id").String(), fmt.Sprintf(`["%s","%s","%s"]`, child, parent, user); got != want {
		t.Errorf("the dry run has the order %s, want %s", got, want)
	}
	p.leftNothing()

	result := p.Try(agents("work; echo hello from $TD_ROLE", "approve", "-j", "3")...)
	p.expect(result, want{reason: "drained", landed: ids(parent, child, user)})
	p.has(p.read("worker"), child+"\n"+parent+"\n"+user)
	p.has(p.prompt("worker", child, 1), "round-trips every sample", "Everything is in UTC.", "Tabs, not spaces.")
	p.has(p.prompt("reviewer", child, 1), "round-trips every sample", "+try 1", "Insist on tests.")
	p.has(p.TD("show", child, "--json").Stdout, `"independence":"independent"`)
	p.has(p.TD("run", "log", child, "1").Stdout, "hello from worker")
	p.has(p.TD("run", "log", child, "1", "--prompt").Stdout, "Tabs, not spaces.")
	p.has(p.Git("show", "main:"+user+".txt"), "try 1")
	p.leftNothing()
}

func TestAFilterAndMaxIssuesLimitWhatIsTaken(t *testing.T) {
	p := newProject(t)
	other := p.Create("Not docs", "-p", "P0")
	first := p.Create("First", "--labels", "docs", "-p", "P1")
	second := p.Create("Second", "--labels", "docs")
	filter := "label = docs AND status = open"
	result := p.Try(agents("work", "approve", "--filter", filter, "--max-issues", "1", "-j", "4")...)
	p.expect(result, want{reason: "max_issues", landed: ids(first)})
	p.isIn(other, "open")
	p.isIn(second, "open")
}

func TestIssuesThatOthersHaveArePassedOverWithTheReason(t *testing.T) {
	p := newProject(t)
	held, reserved := p.Create("Held"), p.Create("Reserved")
	p.Agent(tdtest.Codex, "other").TD("start", held)
	p.TD("workspace", "new", "--issue", reserved)
	result := p.Try(agents("work", "approve")...)
	p.expect(result, want{reason: "drained"})
	p.has(result.Get("reasons."+held).String(), "held by")
	p.has(result.Get("reasons."+reserved).String(), "kept for the workspace")
}

func TestAFinishedEpicThatHoldsUpTheNextPhaseIsNamed(t *testing.T) {
	p := newProject(t)
	first := p.Create("First phase", "--type", "epic")
	second := p.Create("Second phase", "--type", "epic", "--depends-on", first)
	a, b := p.Create("A", "--parent", first), p.Create("B", "--parent", second)
	result := p.Try(agents("work", "approve")...)
	p.expect(result, want{reason: "drained", landed: ids(a)})
	p.has(result.Get("reasons."+first).String(), "td close "+first)
	p.has(result.Stdout, `"not_started":1`)

	p.TD("close", first)
	result = p.Try(agents("work", "approve")...)
	p.expect(result, want{reason: "drained", landed: ids(b)})
	p.lacks(result.Stdout, second)
}

func TestAWatchingRunRemovesTheWorkspaceOfWhatAPersonLands(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	run := p.start(agents("work", "", "--watch")...)
	run.says("checked")
	// Otherwise the run would land it first.
	run.signal(syscall.SIGSTOP)
	p.Person().TD("approve", id)
	p.TD("land", id)
	run.signal(syscall.SIGCONT)
	p.until("the workspace to go", func() bool { return p.Git("branch", "--format=%(refname:short)") == "main" })
}

func TestWorkWaitsForAPersonWithNoReviewerOrUnderTheHumanPolicy(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.expect(p.Try(agents("work", "")...), want{reason: "waiting", waiting: ids(id)})
	p.TD("config", "set", "review.policy", "human")
	p.expect(p.Try(agents("work", "approve")...), want{reason: "waiting", waiting: ids(id)})
	p.started("reviewer", id, 0)

	p.Person().TD("approve", id)
	p.expect(p.Try(agents("work", "approve")...), want{reason: "drained", landed: ids(id)})
	p.started("worker", id, 1)
}

func TestAnAgentThatStartsARunIsNoImplementerAndItsChildrenAreIndependent(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "review.policy", "strict")
	id := p.Create("Parse")
	lead := p.Agent(tdtest.Claude, "lead")
	p.expect(lead.Try(agents("work; td log 'at work'", "approve")...), want{reason: "drained", landed: ids(id)})
}

func TestAReviewerThatItsImplementerStartedIsOnlyDeclared(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.TD("workspace", "new", "--issue", id)
	author := p.workspace(id).Agent(tdtest.Claude, "author")
	author.TD("start", id)
	author.Commit("parser", "code")
	author.TD("review", id)

	p.TD("config", "set", "review.policy", "strict")
	p.expect(author.In(p.Dir).Try(agents("work", "approve")...), want{reason: "waiting", waiting: ids(id)})
	p.TD("config", "set", "review.policy", "default")
	p.expect(author.In(p.Dir).Try(agents("work", "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.TD("show", id, "--json").Stdout, `"independence":"declared"`)
}

func TestAQuestionBlocksItsIssueFreesTheSlotAndItsAnswerReachesTheNextWorker(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "run.notify", `echo "$TD_EVENT $TD_ISSUE $TD_MESSAGE" >> $OUT/heard`)
	asks, other := p.Create("Unclear", "-p", "P0"), p.Create("Clear")
	worker := fmt.Sprintf(`work; if test $TD_ISSUE$N = %s1; then td ask 'Which zone, $(touch $OUT/ran)?'; fi`, asks)
	p.expect(p.Try(agents(worker, "approve")...), want{status: 1, reason: "blocked", landed: ids(other), blocked: ids(asks)})
	p.isIn(asks, "blocked")
	p.has(p.read("heard"), "question "+asks+" Which zone, $(touch $OUT/ran)?\nend  Stopped (blocked)")

	p.TD("answer", asks, "Always UTC")
	p.TD("comment", asks, "Mind leap seconds")
	p.expect(p.Try(agents(worker, "approve", "--attempts", "1")...), want{reason: "drained", landed: ids(asks)})
	_, news, _ := strings.Cut(p.prompt("worker", asks, 2), "Said since")
	p.has(news, "Always UTC", "Mind leap seconds")
	p.lacks(p.prompt("reviewer", asks, 1), "without this news")
	p.has(p.Git("show", "main:"+asks+".txt"), "try 1\ntry 2")
}

func TestAHandoffWithWorkRemainingIsCarriedOnAndNotSubmitted(t *testing.T) {
	p := newProject(t)
	id := p.Create("Long")
	worker := `work; test $N = 2 || td handoff $TD_ISSUE --done parser --remaining 'time zones'`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.outcomes(id), "handed_off submitted passed approved")
	p.has(p.prompt("worker", id, 2), "time zones")
}

func TestChangesToLockedFilesAreNotSubmitted(t *testing.T) {
	p := newProject(t)
	p.With("TD_SESSION_ID=other").TD("lock", "schema.sql")
	id := p.Create("Parse")
	worker := `work; if test $N = 1; then echo x > schema.sql; td review; else rm schema.sql; fi; true`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("worker", id, 2), "has locked: schema.sql")
	p.started("reviewer", id, 1)
	p.lacks(p.Git("ls-tree", "main"), "schema.sql")
}

func TestIssuesThatTouchTheSameFilesTakeTurns(t *testing.T) {
	p := newProject(t)
	a, b := p.Create("A", "--touches", "shared"), p.Create("B", "--touches", "shared")
	p.expect(p.Try(agents("echo $TD_ISSUE >> shared", "approve", "-j", "2")...), want{reason: "drained", landed: ids(a, b)})
	p.started("worker", a, 1)
	p.started("worker", b, 1)
}

func TestAWaitingRunStartsNothingUntilThereIsWork(t *testing.T) {
	p := newProject(t)
	run := p.start(agents("work", "approve", "--watch")...)
	run.says("workers:")
	p.leftNothing()
	id := p.Create("Late")
	run.says("landed")
	run.signal(syscall.SIGINT)
	p.expect(run.wait(), want{reason: "interrupted", landed: ids(id)})
	if starts := p.read("worker") + p.read("reviewer"); strings.Count(starts, "\n") != 2 {
		t.Errorf("started %q", starts)
	}
}

func TestSixteenWorkersStartTogetherAndOnlyUnfinishedIssuesKeepWorktrees(t *testing.T) {
	p := newProject(t)
	var all []string
	for n := range 16 {
		all = append(all, p.Create(fmt.Sprint("Issue ", n)))
	}
	worker := fmt.Sprintf(`echo $TD_PORT >> $OUT/ports; work
		while test $(wc -l < $OUT/ports) -lt 16; do sleep 0.2; done; test $TD_ISSUE != %s`, all[0])
	result := p.Try(agents(worker, "approve", "-j", "16", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "blocked", landed: all[1:], blocked: all[:1]})
	p.lacks(result.Stderr, "trouble")
	if ports := lists.Distinct(strings.Fields(p.read("ports"))); len(ports) != 16 {
		t.Errorf("the workers had the ports %v", ports)
	}
	p.has(p.workspace(all[0]).Git("status", "--short"), all[0]+".txt")
	p.TD("workspace", "rm", all[0], "--force")
	p.leftNothing()
}

func TestWorkersReviewersAndChecksThatRunTogetherHavePortsOfTheirOwn(t *testing.T) {
	p := newProject(t)
	working, reviewed, checked := p.Create("Working"), p.Create("Reviewed"), p.Create("Checked")
	meet := func(id string) string {
		return fmt.Sprintf(`if test $TD_ISSUE = %s; then echo $TD_PORT >> $OUT/ports
			while test $(wc -l < $OUT/ports) -lt 3; do sleep 0.1; done; fi`, id)
	}
	p.TD("config", "set", "land.check", meet(checked))
	result := p.Try(agents("work; "+meet(working), meet(reviewed)+"; approve", "-j", "3")...)
	p.expect(result, want{reason: "drained", landed: ids(working, reviewed, checked)})
	if ports := strings.Fields(p.read("ports")); len(lists.Distinct(ports[:3])) != 3 {
		t.Errorf("they had the ports %v", ports)
	}
}

func TestTwoRunsShareTheBacklog(t *testing.T) {
	p := newProject(t)
	var all []string
	for n := range 6 {
		all = append(all, p.Create(fmt.Sprint("Issue ", n)))
	}
	// With one slot each, two workers can meet only if both runs have one.
	args := agents(`work; while test $(wc -l < $OUT/worker) -lt 2; do sleep 0.1; done`, "approve")
	first, second := p.start(args...), p.start(args...)
	var landed []string
	for _, result := range []tdtest.Result{first.wait(), second.wait()} {
		if result.Status != 0 {
			t.Fatal(result)
		}
		for _, id := range result.Get("landed").Array() {
			landed = append(landed, id.String())
		}
	}
	if !sameSet(landed, all) {
		t.Errorf("landed %v, want each of %v once", landed, all)
	}
	for _, id := range all {
		p.started("worker", id, 1)
		p.started("reviewer", id, 1)
	}
	p.leftNothing()
}

func TestATerminalShowsEachSlotAndTwoCtrlCsEndTheRun(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse dates")
	args := []string{"run", "--reviewer", "none", "--agent-command", prelude + "echo running the tests; hang"}
	screen := p.Open(tdtest.Terminal{Width: 120, Height: 20}, args...)
	screen.Shows("LAST ACTION", id+"  Parse dates  working  command", "unmetered  running the tests")
	screen.Type("\x03")
	screen.Shows("press Ctrl-C again")
	screen.Type("\x03")
	if status := screen.Wait(); status != 1 {
		t.Errorf("it exited with %d", status)
	}
	p.has(screen.String(), "Stopped (interrupted): 0 landed, 1 cut off")
	p.lacks(screen.String(), "LAST ACTION")
}

func TestWrongFlagsStartNothing(t *testing.T) {
	p := newProject(t)
	p.Create("Parse")
	for _, flags := range [][]string{
		{"-j", "0"}, {"--attempts", "0"}, {"--budget", "NaN"}, {"--budget", "-1"}, {"--max-issues", "0"},
		{"--timeout", "soon"}, {"--agent", "hal"}, {"--agent-command", " "}, {"--reviewer", "none"},
		{"--agent-flag", "--max-turns=3"}, {"--filter", "status ="},
	} {
		if result := p.Try(agents("work", "approve", flags...)...); result.Status == 0 || result.ErrorCode() == "" {
			t.Errorf("%v: %s", flags, result)
		}
	}
	if code := p.Try("run", "--json").ErrorCode(); code != "not_found" {
		t.Errorf("with no agent installed, the code is %q", code)
	}
	if starts := p.read("worker"); starts != "" {
		t.Errorf("started %s", starts)
	}
}
