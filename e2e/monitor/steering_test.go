//go:build unix

package monitor_test

import (
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// showsRow waits for a row that has all the texts, in their order.
func showsRow(screen *tdtest.Screen, texts ...string) {
	for i := range texts {
		texts[i] = regexp.QuoteMeta(texts[i])
	}
	row := regexp.MustCompile(strings.Join(texts, ".*"))
	screen.Until("a row like "+row.String(), row.MatchString)
}

// begin starts a command that goes on while the test does. The function that it returns waits for its end.
func begin(t *testing.T, shell tdtest.Shell, args ...string) (wait func() error) {
	t.Helper()
	cmd := shell.Command("td", args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Wait()
		}
	})
	return cmd.Wait
}

func TestQuestionsAreCountedShownAndAnswered(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	idle := repo.Create("Nothing asked")
	asker, asked := hire(repo, "Parse dates")
	stuck, blocked := hire(repo, "Charge VAT")
	screen := open(repo)
	asker.TD("ask", asked, "Which zone is the default?\n"+strings.Repeat("More of it.\n", 40))
	stuck.TD("block", blocked, "--reason", "no sandbox key")
	screen.Shows("1 question · 1 blocker")
	showsRow(screen, asked, "? question")
	showsRow(screen, blocked, "? blocker")

	selects(screen, idle)
	screen.Type("A")
	screen.Shows("Questions and blockers", "no sandbox key")
	screen.Type("1it is in the vault\r")
	screen.Shows("Answered " + blocked + ", which is in progress again")
	screen.Hides("blocker")

	screen.Type("/dates\r")
	selects(screen, asked)
	screen.Type("\r")
	screen.Shows("WAITS FOR AN ANSWER", "Which zone is the default?")
	screen.Type("AUTC, always")
	screen.Shows("Answer "+asked, "Which zone is the default?", "UTC, always", "enter send")
	screen.Type("\r")
	screen.Shows("Answered " + asked)
	screen.Hides("WAITS FOR AN ANSWER")
	if heard := asker.TD("list").Stderr; !strings.Contains(heard, "UTC, always") {
		t.Errorf("the agent heard %q", heard)
	}
}

func TestAMonitorInAnAgentsSessionUsesUpNothingThatItIsToBeTold(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	agent := repo.With("TD_SESSION_ID=parser")
	agent.TD("start", id)
	agent.TD("lock", "dates.go")
	screen := open(agent)
	person := repo.Person()
	person.TD("unlock", "dates.go", "--take", "--reason", "I need that file")
	person.TD("comment", id, "Stop, and use LookupEnv")
	screen.Type("\r")
	screen.Shows("Stop, and use LookupEnv")
	screen.Type(esc + "q")
	screen.Wait()
	heard := agent.TD("list").Stderr
	if !strings.Contains(heard, "use LookupEnv") || !strings.Contains(heard, "I need that file") {
		t.Errorf("the agent heard %q", heard)
	}
}

func TestAgentsHasWorkFirstAndWhoWaitsForALock(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Agent(tdtest.Codex, "idle").Create("Filed in passing")
	holder, _ := hire(repo, "Bind a flag to a variable")
	holder.TD("lock", "flag.go")
	other := repo.Create("Parse dates")
	waiter := repo.Worktree("dates").With("TD_SESSION_ID=parser")
	waiter.TD("start", other)
	begin(t, waiter, "lock", "flag.go", "--wait")

	screen := repo.Open(tdtest.Terminal{Width: 160, Height: 50}, "monitor", "--interval", "1s")
	screen.Shows("parser waits for flag.go", "locked out", "bind-a-flag-to-a-variable")
	screen.Resize(80, 24)
	screen.Type("2")
	screen.Shows("holds no issue", "parser waits for flag.go", holder.TD("status", "--json").Get("session").String())
	if shown := screen.String(); strings.Index(shown, "holds no issue") < strings.Index(shown, other) {
		t.Errorf("an idle session is above one at work:\n%s", shown)
	}
}

func TestTheDigestKeepsItsPeriodAndCountsAsALook(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent, id := hire(repo, "Parse dates")
	agent.TD("log", id, "--decision", "UTC everywhere")
	screen := open(repo)
	screen.Type("5")
	screen.Shows("DECIDED 1", "UTC everywhere", "FILED 1")
	agent.TD("ask", id, "And leap seconds?")
	screen.Shows("ASKED 1", "And leap seconds?", "DECIDED 1", "FILED 1")
	screen.Type("\r")
	screen.Shows("WAITS FOR AN ANSWER")
	screen.Type(esc)
	screen.Shows("ASKED 1", "FILED 1")
	screen.Close()

	screen = open(repo)
	screen.Type("5")
	screen.Shows("Nothing has happened since")
}

func TestAPlanIsImportedAndItsIssuesAreToldApart(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Write("PLAN.md", "# Dates\n\n- [ ] Parse them\n  Id: parse\n- [ ] Print them\n  Depends: parse\n")
	screen := open(repo)
	screen.Type("Ino.md\r")
	screen.Shows("Reading the file failed")
	screen.Type(esc + "\x15PLAN.md\r")
	screen.Shows("Import PLAN.md (markdown)?", "3 new", "Print them")
	if count := repo.TD("list", "--json").Get("#").Int(); count != 0 {
		t.Errorf("the preview stored %d issues", count)
	}
	screen.Type("y")
	screen.Shows("OPEN 3 · 1 ready")
	parse := repo.TD("list", "--json").Get(`#(title=="Parse them").id`).String()
	showsRow(screen, "Dates", "0/2 closed")
	showsRow(screen, "Parse them", "ready")
	showsRow(screen, "Print them", "after "+parse)

	agent := repo.Worktree("dates").Agent(tdtest.Claude, "one")
	agent.TD("start", parse)
	agent.Commit("dates.go", "done\n")
	agent.TD("review", parse)
	repo.Person().TD("approve", parse)
	showsRow(screen, "Dates", "1/2 closed (1 to land)")
	showsRow(screen, "Print them", "after "+parse)
	screen.Type("z")
	screen.Shows("CLOSED 1 · 1 to land")
	screen.Type("s")
	showsRow(screen, "to land", "1 of the closed")

	repo.TD("land", parse)
	screen.Type(esc)
	showsRow(screen, "Print them", "ready")
	screen.Hides("to land")
}

func TestALongLaneHasDenseCards(t *testing.T) {
	t.Parallel()
	screen := seeded(t, 40, 40).Open(tdtest.Terminal{Width: 160, Height: 50}, "monitor")
	screen.Shows("Issue 0 of the seed", "Issue 12 of the seed")
}

func TestWorkspacesAreSynced(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	behind, _ := hire(repo, "Parse dates")
	behind.Commit("dates.go", "done\n")
	dirty, _ := hire(repo, "Print dates")
	dirty.Write("print.go", "half\n")
	repo.Commit("new.go", "on main\n")
	screen := open(repo)
	screen.Type("2")
	screen.Shows("1 behind")
	screen.Type("1")
	selects(screen, "Parse dates")
	screen.Type("S\r")
	screen.Shows("SYNCED")
	behind.Git("merge-base", "--is-ancestor", "main", "HEAD")
	screen.Type(esc + "S0")
	screen.Shows("UP TO DATE", "LEFT ALONE", "(dirty)")
}

// approvedWithARemote is a project whose main has an upstream, and an issue that waits to land.
func approvedWithARemote(t *testing.T, settings ...[2]string) (repo, agent tdtest.Shell, id string) {
	repo = tdtest.NewRepo(t)
	repo.Git("init", "-q", "--bare", "../origin.git")
	repo.Git("remote", "add", "origin", repo.Path("../origin.git"))
	repo.Git("push", "-q", "-u", "origin", "main")
	for _, setting := range settings {
		repo.Person().TD("config", "set", setting[0], setting[1])
	}
	agent, id = hire(repo, "Parse dates")
	agent.Commit("dates.go", "done\n")
	agent.TD("review", id)
	repo.Person().TD("approve", id)
	return repo, agent, id
}

func TestAPullRequestIsOpenedAndShown(t *testing.T) {
	t.Parallel()
	const url = "https://forge.example/shop/pull/7"
	repo, _, id := approvedWithARemote(t, [2]string{"land.pr_command", "echo " + url}, [2]string{"land.mode", "pr"})
	screen := open(repo)
	screen.Type("3L\r")
	screen.Shows(id+" waits for its pull request", "to land by PR")
	showsRow(screen, "PR    ", url)
	screen.Type("\r")
	screen.Shows("esc back")
	showsRow(screen, "PR    ", url)
}

func TestWorkThatTheUpstreamHasIsLandedAfterAPlainFetch(t *testing.T) {
	t.Parallel()
	repo, agent, id := approvedWithARemote(t)
	screen := repo.Open(tdtest.Terminal{Width: 80, Height: 24}, "monitor", "--interval", "1s")
	screen.Type("z")
	screen.Shows("1 to land")

	// A push to the path, and not to the remote's name, leaves origin/main where it was.
	agent.Git("push", "-q", repo.Path("../origin.git"), "HEAD:main")
	repo.Git("fetch", "-q")
	showsRow(screen, id, "landed")
	screen.Hides("to land")
}
