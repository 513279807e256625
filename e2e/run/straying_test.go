//go:build unix

package run_test

import (
	"fmt"
	"strings"
	"testing"
)

const commitWork = `work; git add -A; git commit -qm Work; `

func TestAnIssueWhoseCommitsReachTheBaseWithNoApprovalIsBlocked(t *testing.T) {
	t.Parallel()
	const merge = `git -C $TD_MAIN_WORKTREE merge -q $(git rev-parse HEAD)`
	for name, c := range map[string]struct{ worker, reviewer string }{
		"merged":                 {commitWork + merge, "approve"},
		"submitted, then merged": {commitWork + "td review; " + merge, "approve"},
		"moved, and a crash":     {commitWork + "git update-ref refs/heads/main HEAD; exit 1", "approve"},
		"pushed to the upstream": {commitWork + "git push -q origin HEAD:main", "approve"},
		"merged by its reviewer": {"work", merge + "; td reject --reason wrong"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			p.Git("init", "-q", "--bare", p.out+"/origin")
			p.Git("remote", "add", "origin", p.out+"/origin")
			p.Git("push", "-qu", "origin", "main")
			id := p.Create("Parse")
			result := p.Try(agents(c.worker, c.reviewer)...)
			p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
			p.has(result.Get("reasons."+id).String(), "nobody approved", p.workspace(id).Git("rev-parse", "--short=7", "HEAD"))
			p.started("worker", id, 1)
		})
	}
}

func TestWorkThatWasRevertedOnTheBaseIsDoneAgainAndReviewedWhole(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	worker := `echo parser > parser; test $N = 2 && exit; git add -A; git commit -qm Work
		git -C $TD_MAIN_WORKTREE merge -q $(git rev-parse HEAD)`
	p.expect(p.Try(agents(worker, "approve")...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.Git("revert", "--no-edit", "HEAD")
	p.TD("unblock", id)
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("reviewer", id, 1), "+parser")
	p.has(p.Git("ls-files"), "parser")
}

func TestACommitOnTheBaseDuringARunIsListedAndBlamedOnNoIssue(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	run := p.start(agents(commitWork+"echo $$ > $OUT/pid; await go; git merge -q --no-edit main", "approve")...)
	p.pid("pid")
	p.Git("commit", "-q", "--allow-empty", "-m", "Fix a typo")
	p.touch("go")
	result := run.wait()
	p.expect(result, want{reason: "drained", landed: ids(id)})
	if moves := result.Get("base_moves").Array(); len(moves) != 1 || !strings.Contains(moves[0].Str, "Fix a typo") {
		t.Errorf("the moves are %v", moves)
	}
}

func TestARunsAgentsCannotGoBeyondTheirJob(t *testing.T) {
	p := newProject(t)
	earlier := p.Create("Earlier", "--labels", "other")
	p.TD(agents("work", "")...)
	id, later := p.Create("Parse", "--acceptance", "handles unicode"), p.Create("Later", "--labels", "other")
	both := []string{
		"config set land.check true", "config set review.policy strict", "run --agent-command true",
		"approve " + earlier, "reject " + earlier + " --reason no", "start " + later, "delete " + later,
		"delete $TD_ISSUE --take --reason no", "close $TD_ISSUE --outcome-tag abandoned --take --reason no",
		"defer $TD_ISSUE +7d", "update $TD_ISSUE --type epic", "update $TD_ISSUE --acceptance anything",
	}
	try := func(commands ...string) (script string) {
		for _, command := range commands {
			script += fmt.Sprintf("td %s --json | grep -q forbidden || echo $TD_ROLE: %[1]s >> $OUT/allowed\n", command)
		}
		return script
	}
	worker := try(both...) + "td create 'Found a bug' --labels other && work"
	reviewer := try(both...) + try("review $TD_ISSUE") + "approve"
	result := p.Try(agents(worker, reviewer, "--filter", "label != other")...)
	p.expect(result, want{reason: "drained", landed: ids(id)})
	if allowed := p.read("allowed"); allowed != "" {
		t.Errorf("these were not forbidden:\n%s", allowed)
	}
}

func TestAWorkerThatLosesItsSessionCannotTakeOrApproveItsIssue(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	worker := commitWork + `for verb in start unstart delete; do
			TD_SESSION_ID=helper td $verb $TD_ISSUE --take --reason mine
		done
		td review; TD_SESSION_ID=helper td approve $TD_ISSUE; env -u TD_SESSION_ID td approve $TD_ISSUE`
	p.expect(p.Try(agents(worker, "")...), want{reason: "waiting", waiting: ids(id)})
	p.started("worker", id, 1)
}

func TestAReviewerThatKeepsCommittingInTheWorkspaceUsesUpTheRounds(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	reviewer := `cd "$(td workspace path $TD_ISSUE)"; echo mend >> mends; git add mends; git commit -qm Mend; approve`
	p.expect(p.Try(agents("work", reviewer, "--rounds", "2")...), want{status: 1, reason: "blocked", blocked: ids(id)})
	p.started("worker", id, 2)
}

func TestAReviewersQuestionWaitsForItsAnswer(t *testing.T) {
	p := newProject(t)
	id := p.Create("Parse")
	args := agents("work", `if test $N = 1; then td ask 'Is UTC enough?'; else approve; fi`)
	result := p.Try(args...)
	p.expect(result, want{status: 1, reason: "blocked", blocked: ids(id)})
	p.has(result.Get("reasons."+id).String(), "Is UTC enough?")
	p.TD("answer", id, "It is plenty")
	p.expect(p.Try(args...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("reviewer", id, 2), "It is plenty")
}

func TestAnIssueThatGainsADependencyIsReportedAsWaiting(t *testing.T) {
	p := newProject(t)
	id, first := p.Create("Parse"), p.Create("Choose a format", "--labels", "other")
	result := p.Try(agents("td dep add $TD_ISSUE "+first, "approve", "--filter", "label != other")...)
	p.expect(result, want{reason: "waiting", waiting: ids(id)})
	p.has(result.Get("reasons."+id).String(), first)
}

func TestARepositoryInsideTheWorkspaceDoesNotLandAsAnEmptyDirectory(t *testing.T) {
	p := newProject(t)
	id := p.Create("Add a tool")
	worker := `test $N = 2 && exec rm -rf tool/.git
		git init -q tool; cd tool; echo code > main; git add main; git commit -qm Begin`
	p.expect(p.Try(agents(worker, "approve")...), want{reason: "drained", landed: ids(id)})
	p.has(p.prompt("worker", id, 2), "tool, which is a repository of its own")
	p.has(p.Git("ls-files"), "tool/main")
}
