//go:build unix

package durability

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/tdtest"
)

// A worker is an agent, as the test knows it. td is never asked who is who.
type worker struct {
	shell        tdtest.Shell
	conversation string
}

// A job is an issue with a workspace, and what the test has seen done to it.
type job struct {
	id, dir, path string
	// authors are the conversations that claimed, handed off or submitted it.
	authors map[string]bool
	// written and approved count the commits made for it, and those reviewed.
	written, approved   int
	submitted, approver string
	done                bool
	// next is the move that takes it onwards, and claimant the last to start it.
	next     string
	claimant *worker
}

type model struct {
	*testing.T
	random  *rand.Rand
	repo    tdtest.Shell
	workers []*worker
	jobs    []*job
	history []string
	// succeeded counts the commands that worked, by name.
	succeeded map[string]int
}

// Whatever agents do in whatever order, an issue or a path has one holder, nobody
// approves their own code, and only approved commits land.
func TestPromisesHoldUnderRandomCommands(t *testing.T) {
	t.Parallel()
	for round := range tdtest.Effort(2, 40) {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			t.Parallel()
			m := model{T: t, random: tdtest.Random(t, 0), repo: tdtest.NewRepo(t), succeeded: map[string]int{}}
			for range 4 {
				m.workers = append(m.workers, m.hire())
			}
			for n := range 2 {
				id := m.repo.Create(fmt.Sprint("Job ", n))
				dir := m.repo.TD("workspace", "new", fmt.Sprint("job", n), "--issue", id, "--json").Get("path").Str
				m.jobs = append(m.jobs, &job{id: id, dir: dir, path: id + ".txt", authors: map[string]bool{}, next: "start ID"})
			}
			for range 100 {
				m.step(pick(m.random, m.workers), pick(m.random, m.jobs))
			}
			mustBeSound(t, m.repo)
			if t.Log(m.succeeded); m.succeeded["review"] == 0 {
				t.Error("nothing was ever submitted, so little was tested")
			}
		})
	}
}

func (m *model) conversation() string { return fmt.Sprintf("c%08x", m.random.Uint32()) }

func (m *model) hire() *worker {
	conversation := m.conversation()
	return &worker{m.repo.Agent(pick(m.random, []tdtest.Kind{tdtest.Claude, tdtest.Codex}), conversation), conversation}
}

func (m *model) step(w *worker, j *job) {
	switch m.random.IntN(24) {
	case 0:
		was := w.conversation
		w.shell.Quit()
		*w = *m.hire()
		m.note("%s quits, and %s starts", was, w.conversation)
	case 1:
		was := w.conversation
		w.conversation = m.conversation()
		w.shell.Clear(w.conversation)
		m.note("%s is cleared, and becomes %s", was, w.conversation)
	case 2, 3:
		j.written++
		m.repo.In(j.dir).Commit(j.path, fmt.Sprint(j.written))
		m.note("%s gets commit %d", j.id, j.written)
	case 4, 5, 6, 7, 8, 9, 10, 11, 12:
		// Chance alone would seldom get an issue as far as landing.
		if j.claimant != nil && (j.next == "review ID" || m.random.IntN(3) == 0) {
			w = j.claimant
		}
		m.command(w, j, j.next)
	default:
		m.command(w, j, anyCommand(m.random))
	}
}

func anyCommand(r *rand.Rand) string {
	return pick(r, []string{
		"start ID", "start ID --take --reason r", "unstart ID", "next --claim", "log ID text",
		"handoff ID --done d", "handoff ID --done d --release", "usage --new-session", "undo",
		"review ID", "review ID", "review ID --take --reason r", "reject ID --reason r",
		"approve ID", "approve ID", "approve --all", "close ID", "update ID --status closed",
		"close ID --outcome-tag abandoned --reason r", "reopen ID --reason r", "reopen ID --reason r",
		"lock src/a.go", "lock src", "lock **/*.go", "unlock", "land ID", "land --all",
	})
}

func (m *model) command(w *worker, j *job, line string) {
	args := strings.Fields(strings.Replace(line, "ID", j.id, 1) + " --json")
	dir := pick(m.random, []string{j.dir, j.dir, j.dir, m.repo.Dir})
	result := w.shell.In(dir).Try(args...)
	m.note("%s in %s: td %s: %s", w.conversation, dir[strings.LastIndex(dir, "/"):], args, result.ErrorCode())
	if result.Status != 0 {
		if code := result.ErrorCode(); slices.Contains([]string{"", "usage", "failed", "database_error"}, code) {
			m.fail("it is no refusal: %v", result)
		}
	} else {
		if !result.Get("repeated").Bool() {
			m.succeeded[args[0]]++
		}
		m.learn(w, j, args[0], result)
	}

	shown := m.repo.TD("show", m.jobs[0].id, m.jobs[1].id, "--json")
	for n, j := range m.jobs {
		issue := shown.Get(fmt.Sprint(n))
		m.checkReview(w, j, args[0], issue)
		j.next = map[string]string{
			"open": "start ID", "in_progress": "review ID", "in_review": "approve ID", "closed": "reopen ID --reason r",
		}[issue.Get("status").Str]
		if issue.Get("landing").Str == "waiting" {
			j.next = "land ID"
		}
	}
	switch args[0] {
	case "land":
		m.checkLanded()
	case "start", "next", "lock", "undo", "reject":
		m.checkHolders(j)
	}
}

func (m *model) learn(w *worker, j *job, verb string, result tdtest.Result) {
	switch verb {
	case "next":
		j = m.jobs[slices.IndexFunc(m.jobs, func(j *job) bool { return j.id == result.Get("id").Str })]
		j.authors[w.conversation], j.claimant = true, w
	case "start":
		j.authors[w.conversation], j.claimant = true, w
	case "handoff":
		j.authors[w.conversation] = true
	case "review":
		j.authors[w.conversation], j.claimant = true, w
		// --take may have moved the issue out of its workspace.
		j.submitted = m.repo.Git("rev-parse", result.Get("issue.submission.branch").Str)
	}
}

// checkReview looks at an issue that has just become done, by whatever route.
func (m *model) checkReview(w *worker, j *job, verb string, issue gjson.Result) {
	was := j.done
	j.done = issue.Get("status").Str == "closed" && issue.Get("outcome_tag").Str == "done"
	if was || !j.done || len(j.authors) == 0 {
		return
	}
	// Undoing a reopening brings back someone else's approval.
	if j.authors[w.conversation] && (verb != "undo" || j.approver == w.conversation) {
		m.fail("%s closed its own %s as done", w.conversation, j.id)
	}
	if verb != "undo" {
		j.approver = w.conversation
	}
	verdict := issue.Get("review_history|@reverse|0")
	if verdict.Get("decision").Str != "approved" || verdict.Get("commit").Str != j.submitted {
		m.fail("%s is done on the verdict %s, but %q was submitted", j.id, verdict, j.submitted)
	}
	for _, covered := range m.jobs {
		covered.approved = max(covered.approved, m.commitsOf(covered, j.submitted))
	}
}

// commitsOf is how many of a job's commits a revision has.
func (m *model) commitsOf(j *job, revision string) (n int) {
	_, _ = fmt.Sscan(m.repo.Run("git", "show", revision+":"+j.path).Stdout, &n)
	return n
}

func (m *model) checkLanded() {
	for _, j := range m.jobs {
		if landed := m.commitsOf(j, "main"); landed > j.approved {
			m.fail("main has commit %d of %s, which is approved up to %d", landed, j.id, j.approved)
		}
	}
}

// checkHolders asks each worker what it believes. All of the patterns that they
// lock cover src/a.go.
func (m *model) checkHolders(j *job) {
	var holders []string
	for _, w := range m.workers {
		holds := func() bool {
			return strings.Contains(w.shell.In(j.dir).TD("list", "--mine", "--status", "in_progress", "--json").Stdout, j.id)
		}
		// Every agent of its kind sees a dead one's session as its own, until one writes.
		if holds() {
			if w.shell.In(j.dir).TD("session", w.conversation); holds() {
				holders = append(holders, w.conversation)
			}
		}
	}
	lockers := map[string]bool{}
	for _, lock := range m.repo.TD("locks", "--json").Get("@this").Array() {
		lockers[lock.Get("session").Str] = true
	}
	if len(holders) > 1 || len(lockers) > 1 {
		m.fail("%s is held by %v, and src/a.go by %v", j.id, holders, lockers)
	}
}

func (m *model) note(format string, args ...any) {
	m.history = append(m.history, fmt.Sprintf(format, args...))
}

func (m *model) fail(format string, args ...any) {
	m.Helper()
	m.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(m.history, "\n"))
}
