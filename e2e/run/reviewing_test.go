//go:build unix

package run_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnAgentCanSayOnceThatNoChangeIsNeededAndAReviewerDecides(t *testing.T) {
	p := newProject(t)
	id := p.Create("Already done")
	p.expect(p.Try(agents(`td review --reason 'the parser has it already'`, "approve")...), want{reason: "drained"})
	p.started("worker", id, 1)
	p.has(p.prompt("reviewer", id, 1), "the parser has it already", "none is needed")
	p.isIn(id, "closed")
	p.leftNothing()
}

func TestUncommittedWorkIsCommittedAndCheckedBeforeAReviewerSeesIt(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "land.check", `if test -e broken; then echo 'line 3 is wrong'; exit 1; fi`)
	id := p.Create("Parse dates")
	worker := `work; if test $N = 1; then touch broken; else rm broken; fi`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.outcomes(id), "submitted failed submitted passed approved")
	p.has(p.prompt("worker", id, 2), "line 3 is wrong")
	p.has(p.Git("log", "--format=%s"), "Parse dates ("+id+")")
	digest := p.TD("digest").Stdout
	if strings.Contains(digest, "Died") {
		t.Errorf("a worker that ended normally is said to have died:\n%s", digest)
	}
}

func TestWorkThatNeverPassesItsCheckIsNotCountedAsDone(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "land.check", "test ! -e broken")
	id := p.Create("Parse")
	p.expect(p.Try(agents("work; touch broken", "approve")...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.started("worker", id, 3)
	p.started("reviewer", id, 0)
}

func TestChangedTestsAndTheChecksScriptAreNamedToTheReviewerAndInTheSummary(t *testing.T) {
	p := newProject(t)
	p.Commit("parser_test.go", "a test")
	p.Commit("check.sh", "true")
	p.TD("config", "set", "land.check", "sh check.sh")
	id := p.Create("Parse")
	result := p.Try(agents("rm parser_test.go; echo 'exit 0' > check.sh", "approve")...)
	_, warnings, _ := strings.Cut(p.prompt("reviewer", id, 1), "Look closely")
	warnings, _, _ = strings.Cut(warnings, "The whole diff")
	p.has(warnings, "parser_test.go", "check.sh")
	p.has(result.Get("warnings."+id).String(), "parser_test.go", "check.sh")
}

func TestAReviewerThatAlwaysFindsMoreSeesEarlierRoundsAndGetsThree(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	reviewer := `td comment $TD_ISSUE --at $TD_ISSUE.txt:1 "point $N"; td reject $TD_ISSUE --reason "fault $N"`
	p.expect(p.Try(agents("work", reviewer)...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.started("reviewer", id, 3)
	p.started("worker", id, 3)
	p.has(p.prompt("worker", id, 2), "fault 1", "point 1")
	p.has(p.prompt("reviewer", id, 3), "fault 1", "point 1", "fault 2", "point 2")
	p.has(p.TD("show", id).Stdout, "rejected in 3 review rounds")
}

func TestAReviewerThatCrashesOrOnlyTalksApprovesNothing(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	reviewer := `echo APPROVED; echo meddled >> $TD_ISSUE.txt; test $N = 1 || kill -KILL $$`
	p.expect(p.Try(agents("work", reviewer)...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.isIn(id, "in_review")
	p.expect(p.Try(agents("work", reviewer)...), want{reason: "waiting", waiting: ids(id)})
	p.started("reviewer", id, 3)

	p.expect(p.Try(agents("work", "approve")...), want{reason: "drained", landed: ids(id)})
	p.lacks(p.Git("show", "main:"+id+".txt"), "meddled")
}

func TestALongDiffIsLeftOutWholeAndCanBeRead(t *testing.T) {
	p := newProject(t)
	id := p.Create("Generate")
	result := p.Try(agents("seq 40000 > numbers", "td diff $TD_ISSUE -- numbers > $OUT/diff; approve")...)
	p.expect(result, want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("reviewer", id, 1), "numbers +40000 -0", "too long to give here")
	p.lacks(p.prompt("reviewer", id, 1), "\n+17\n")
	if !strings.Contains(p.read("diff"), "\n+40000\n") {
		t.Error("the reviewer could not read the end of the diff")
	}
}

func TestAVerdictIsBoundToTheCommitThatItsReviewerWasGiven(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	// The first reviewer outlasts the request to end, and tries to approve what it has not read.
	reviewer := `git rev-parse HEAD > $OUT/read-$N; test $N = 2 && { approve; exit; }
		trap '' TERM; cd "$(td workspace path $TD_ISSUE)"
		echo more > more; git add more; git commit -qm More
		TD_SESSION_ID=person td review $TD_ISSUE; approve`
	p.expect(p.Try(agents("work", reviewer)...), want{reason: "drained", landed: ids(id)})
	p.has(p.outcomes(id), "submitted passed withdrawn passed approved")
	p.has(p.read("read-2"), p.Git("rev-parse", "main"))
}

func TestARedBaseHoldsWorkBackWithOneMessageAndLetsAFixLand(t *testing.T) {
	p := newProject(t)
	p.Commit("broken", "yes")
	p.TD("config", "set", "land.check", "test ! -e broken")
	a, b := p.Create("A"), p.Create("B")
	result := p.Try(agents("work", "approve", "-j", "2", "--attempts", "1")...)
	p.expect(result, want{status: 1, reason: "red_base", waiting: ids(a, b)})
	if strings.Count(result.Stderr, "red base") != 1 {
		t.Errorf("want one message, got: %s", result.Stderr)
	}

	fix := p.Create("Fix the base")
	result = p.Try(agents("rm broken", "approve", "--attempts", "1")...)
	p.expect(result, want{reason: "drained", landed: ids(a, b, fix)})
	p.started("worker", a, 1)
}

func TestAnIssueThatIsClosedUnderItsWorkerStopsItAndNeverLands(t *testing.T) {
	p := newProject(t)
	id := p.Create("Unwanted")
	args := agents("work; git add -A; git commit -qm Work; hang", "approve")
	run := p.start(args...)
	pid := p.pid("pid-" + id)
	p.Person().TD("close", id, "--outcome-tag", "abandoned", "--take", "--reason", "not needed")
	result := run.wait()
	p.expect(result, want{reason: "drained"})
	p.has(result.Get("closed").Raw, id)
	p.isGone(pid)
	p.expect(p.Try(args...), want{reason: "drained"})
	p.lacks(p.Git("ls-tree", "main"), id)
	p.has(p.Git("log", "--all", "--format=%s"), "Work")
}

func TestOfTwoIssuesThatConflictTheSecondReturnsAndIsReviewedAgain(t *testing.T) {
	p := newProject(t)
	first, second := p.Create("First", "-p", "P0"), p.Create("Second")
	worker := `if test $N = 1; then echo $TD_ISSUE > shared; else grep -v '^[<=>]' shared > both; mv both shared; fi`
	reviewer := fmt.Sprintf(`if test $TD_ISSUE = %s; then await reviewer-%s-1
		else while ! git cat-file -e main:shared; do sleep 0.1; done; fi; approve`, first, second)
	result := p.Try(agents(worker, reviewer, "-j", "2", "--attempts", "1")...)
	p.expect(result, want{reason: "drained", landed: ids(first, second)})
	p.has(p.prompt("worker", second, 2), "Conflicts to resolve\n\n```\nshared")
	p.started("reviewer", second, 2)
	p.has(p.Git("show", "main:shared"), first, second)
	p.leftNothing()
}

func TestConflictMarkersAreNeverSubmitted(t *testing.T) {
	p := newProject(t)
	id := p.Create("Clash")
	worker := `test $N = 1 || { git add -A; exit; }; echo ours > shared
		cd $TD_MAIN_WORKTREE; echo theirs > shared; git add shared; git commit -qm Theirs`
	result := p.Try(agents(worker, "approve")...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.has(p.outcomes(id), "submitted overtaken failed failed failed")
	p.has(result.Get("reasons."+id).String(), "conflict markers are left in shared")
	p.lacks(p.TD("digest").Stdout, "Died")
}

func TestOfTwoIssuesThatFailOnlyTogetherOneLandsAndTheOtherReturns(t *testing.T) {
	p := newProject(t)
	p.TD("config", "set", "land.check", "test $(ls | grep -c '^td-') -lt 2")
	first, second := p.Create("First", "-p", "P0"), p.Create("Second")
	p.TD(agents("work", "", "--max-issues", "1")...)
	p.TD(agents("work", "")...)
	p.Person().TD("approve", first, second)
	result := p.Try(agents("mv $TD_ISSUE.txt renamed", "approve")...)
	p.expect(result, want{reason: "drained", landed: ids(first, second)})
	p.started("worker", first, 1)
	p.started("worker", second, 2)
	p.started("reviewer", second, 1)
}

func TestACheckThatHangsIsEndedAtTheTimeLimit(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	p.TD(agents("work", "")...)
	p.Person().TD("approve", id)
	p.TD("config", "set", "land.check", "sleep 600")
	result := p.Try(agents("work", "approve", "--timeout", "1s")...)
	p.expect(result, want{status: 1, reason: "red_base", waiting: ids(id)})
	p.has(result.Stderr, "time limit of 1s")
}
