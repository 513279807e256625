//go:build unix

// Package monitor_test uses td monitor as a person does, in a real terminal.
package monitor_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) { tdtest.Main(m) }

// esc is the escape key, spelt so that it cannot be taken for the start of another.
const esc = "\x1b[27u"

func open(repo tdtest.Shell) *tdtest.Screen {
	screen := repo.Open(tdtest.Terminal{Width: 80, Height: 24}, "monitor")
	screen.Shows("1 Board")
	return screen
}

// hire gives an agent a new issue, started in a workspace of its own.
func hire(repo tdtest.Shell, title string) (agent tdtest.Shell, id string) {
	id = repo.Create(title)
	agent = repo.In(repo.TD("workspace", "new", "--issue", id, "--json").Get("path").String()).Agent(tdtest.Claude, id)
	agent.TD("start", id)
	return agent, id
}

func expect(t *testing.T, repo tdtest.Shell, id string, pathsAndValues ...string) {
	t.Helper()
	shown := repo.TD("show", id, "--json")
	for i := 0; i < len(pathsAndValues); i += 2 {
		if got := shown.Get(pathsAndValues[i]).String(); got != pathsAndValues[i+1] {
			t.Errorf("%s is %q, want %q", pathsAndValues[i], got, pathsAndValues[i+1])
		}
	}
}

func selects(screen *tdtest.Screen, text string) { selectedRow(screen, text) }

// selectedRow waits for the selection to be on a text, and returns the row of the screen that it is in.
func selectedRow(screen *tdtest.Screen, text string) (row int) {
	marked := regexp.MustCompile("▌.*" + regexp.QuoteMeta(text))
	screen.Until("the selection to be on "+text, func(shown string) bool {
		row = slices.IndexFunc(strings.Split(shown, "\n"), marked.MatchString)
		return row >= 0
	})
	return row
}

func TestWorkAppearsUnaskedAndIsRejectedApprovedAndLanded(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	screen := open(repo)
	screen.Shows("No open issues. To begin:")

	agent, id := hire(repo, "Parse dates")
	agent.Commit("dates.go", "first try\n")
	agent.TD("handoff", id, "--done", "reads ISO dates")
	agent.TD("review", id)
	screen.Shows("IN REVIEW 1", "1 to review", "Parse dates")

	screen.Type("3")
	screen.Shows("reads ISO dates", "+first try")
	screen.Type("x\r")
	screen.Shows("a rejection needs a reason")
	screen.Type(esc + "no leap years\r")
	screen.Shows("Rejected "+id, "Nothing waits for review")
	expect(t, repo, id, "status", "in_progress", "review_history.0.summary", "no leap years")

	agent.Commit("leap.go", "second try\n")
	agent.TD("review", id)
	screen.Shows("no leap years")
	screen.Type("v")
	screen.Shows("since the last rejection")
	screen.Type("G")
	screen.Shows("+second try")
	screen.Hides("first try")
	screen.Type("a")
	screen.Shows("Approve " + id + "?")
	screen.Type("y")
	screen.Shows("Approved "+id, "1 to land")
	commit := agent.Git("rev-parse", "HEAD")
	expect(t, repo, id, "status", "closed", "review_history.1.commit", commit, "review_history.1.independence", "independent")

	screen.Type("L\r")
	screen.Shows("Landed " + id)
	if repo.Git("rev-parse", "main") != commit {
		t.Error("main is not at the approved commit")
	}
	if screen.Type("q"); screen.Wait() != 0 {
		t.Errorf("td monitor failed:\n%s", screen)
	}
}

func TestOnlyTheCommitOnScreenIsApproved(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent, id := hire(repo, "Parse dates")
	agent.Commit("dates.go", "what was read\n")
	agent.TD("review", id)
	screen := open(repo)
	screen.Type("a")
	screen.Shows("Press a again", "+what was read")

	agent.Commit("dates.go", "slipped in\n")
	agent.TD("review", id)
	screen.Shows("is outdated", "+what was read")
	screen.Type("ay")
	screen.Shows("Approving "+id+" failed", "hint:")
	expect(t, repo, id, "status", "in_review")

	screen.Type(esc + "R")
	screen.Shows("+slipped in")
	screen.Type("ay")
	screen.Shows("Approved " + id)
	expect(t, repo, id, "review_history.0.commit", agent.Git("rev-parse", "HEAD"))
}

func TestSubmittingForTheHolderLeavesThePersonFreeToApprove(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent, id := hire(repo, "Parse dates")
	agent.Commit("dates.go", "done\n")
	screen := open(repo)
	screen.Type("r")
	screen.Shows("on its behalf")
	screen.Type("y")
	screen.Shows("IN REVIEW 1")
	screen.Type("d")
	screen.Shows("+done")
	screen.Type("ay")
	screen.Shows("Approved " + id)

	own := repo.Create("Held by nobody")
	screen.Type("1")
	selects(screen, own)
	screen.Type("ry")
	screen.Shows("IN REVIEW 1")
	screen.Type("d")
	screen.Shows("cannot approve " + own)
	screen.Type("ay")
	screen.Shows("Approving " + own + " failed")
	expect(t, repo, own, "status", "in_review")
}

func TestAFailedLandingIsShownInFull(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Person().TD("config", "set", "land.check", "seq 30; echo the last $((6*7)); false")
	agent, id := hire(repo, "Parse dates")
	agent.Commit("dates.go", "done\n")
	agent.TD("review", id)
	repo.Person().TD("approve", id)
	screen := open(repo)
	screen.Type("3L\r")
	screen.Shows("Landing " + id + " failed")
	screen.Type("G")
	screen.Shows("the last 42")
}

func TestIssuesAreMadeAndChanged(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Create("Older")
	screen := open(repo)
	screen.Type("c\tl\t\tui, 日本\tone\ntwo\r")
	screen.Shows("Creating the issue failed")
	screen.Type(esc + "\t\tquick jk q\r")
	selects(screen, "quick jk q")
	id := repo.TD("list", "--json").Get(`#(title=="quick jk q").id`).String()
	expect(t, repo, id, "type", "feature", "labels", `["ui","日本"]`, "description", "one\ntwo")

	screen.Type("e!")
	screen.Shows("quick jk q!")
	repo.TD("update", id, "--description", "changed\tmeanwhile")
	screen.Type(esc)
	screen.Shows("Discard what you typed?")
	screen.Type("n\r")
	screen.Shows("Saved " + id)
	screen.Type("p0")
	selects(screen, "P0 "+id)
	screen.Type("m\x1b[200~pasted\nwhole\x1b[201~\r")
	screen.Shows("Commented on " + id)
	expect(t, repo, id, "title", "quick jk q!", "description", "changed\tmeanwhile", "comments.0.text", "pasted\nwhole")
}

func TestWorkspacesAreMadeAndLinkedAndStaleWorkReleased(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	first, second := repo.Create("First"), repo.Create("Second")
	screen := open(repo)
	screen.Type("nparser\r")
	screen.Shows("Made parser")
	screen.Type("2")
	screen.Shows("nobody", first)
	screen.Type("1jt1")
	screen.Shows("Linked " + second + " to parser")
	path := repo.TD("workspace", "path", second, "--json").Get("path").String()

	agent := repo.In(path).Agent(tdtest.Codex, "one")
	agent.TD("start", second)
	screen.Shows("● codex")
	screen.Type("uy")
	screen.Shows("is held by")
	agent.Quit()
	screen.Type(esc + "R")
	screen.Shows("(stale)", "1 stale")
	screen.Type("uy")
	screen.Shows("Released " + second)
	expect(t, repo, second, "status", "open")
}

func TestTheSelectionSurvivesRefreshesFiltersAndResizes(t *testing.T) {
	t.Parallel()
	repo := seeded(t, 60, 60)
	screen := open(repo)
	wheelDown := "\x1b[<65;10;6M"
	// The selection passes issue 28 on its way down, on another row. Waiting for the turning point
	// keeps that frame from being taken for the last one.
	screen.Type(strings.Repeat("j", 20) + strings.Repeat("\x1b[B", 5) + strings.Repeat(wheelDown, 5))
	selects(screen, "Issue 30 ")
	screen.Type("kk")
	row := selectedRow(screen, "Issue 28 ")

	repo.Create("Urgent", "--priority", "P0")
	screen.Shows("OPEN 61", "30/61")
	if after := selectedRow(screen, "Issue 28 "); after != row {
		t.Errorf("the selection went from row %d to %d", row, after)
	}

	screen.Resize(200, 60)
	screen.Shows("AGENTS", "ACTIVITY")
	selects(screen, "Issue 28 ")
	screen.Type("/urg")
	screen.Shows("OPEN 1 ")
	screen.Type(" (")
	screen.Shows("^", "OPEN 1 ")
	screen.Type("priority = P3)")
	screen.Shows("No issue matches")
	screen.Type(esc)
	screen.Shows("OPEN 61")
}

func TestStoredTextDrivesNothingAndNoColorIsObeyed(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	const text = "\x1b]0;retitled\a\x1b[31mred\x1b[2J"
	agent, id := hire(repo, "Escapes")
	agent.TD("update", id, "--description", text)
	agent.TD("log", id, text)
	agent.Commit("file", text+"\n")
	agent.TD("review", id)
	screen := open(repo.With("NO_COLOR=1"))
	for _, keys := range []string{"3G", "\r", "4", "e"} {
		screen.Type("?")
		screen.Hides("retitled")
		screen.Type(esc + keys)
		screen.Shows("]0;retitled")
	}
	if found := regexp.MustCompile(`\x1b\]0;retitled|\x1b\[([0-9]+;)*[34][0-8](;[0-9]+)*m`).FindString(screen.Written()); found != "" {
		t.Errorf("the monitor wrote %q", found)
	}
}

func TestWithoutATerminalItPrintsASnapshot(t *testing.T) {
	t.Parallel()
	repo := seeded(t, 15, 12)
	agent, id := hire(repo, "Parse dates")
	agent.TD("lock", "dates.go")
	for _, name := range []string{"monitor", "ui", "tui"} {
		out := repo.TD(name).Stdout
		for _, want := range []string{"OPEN 12", "and 2 more", "IN PROGRESS 1", "locks dates.go", id + " started"} {
			if !strings.Contains(out, want) || strings.Contains(out, "\x1b") {
				t.Errorf("td %s lacks %q, or is not plain:\n%s", name, want, out)
			}
		}
	}
	got := repo.TD("monitor", "--json").Get("[lanes.0.total,lanes.1.issues.0.id,locks.#,review_queue,activity.0.issue_id]").Raw
	if want := fmt.Sprintf(`[12,%q,1,[],%[1]q]`, id); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if code := repo.Try("monitor", "--board", "nope", "--json").ErrorCode(); code != "not_found" {
		t.Errorf("an unknown board gave %q", code)
	}
}
