package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/git/gittest"
)

// inSecondRound returns a reviewer's options for a project with one issue, which was rejected and submitted again.
func inSecondRound(t *testing.T) coord.Options {
	t.Helper()
	ok := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	repo := gittest.Init(t)
	as := func(name string, dir gittest.Dir) coord.Options {
		return coord.Options{Dir: dir.Path, Env: append(gittest.Env(), "HOME="+t.TempDir(), "TD_SESSION_ID="+name)}
	}
	reviewer, _, err := coord.Init(t.Context(), as("reviewer", repo))
	ok(nil, err)
	worktree := repo.Worktree("dates")
	agent, err := coord.Open(as("agent", worktree))
	ok(nil, err)
	issue, err := reviewer.Issues().Create(t.Context(), coord.Fields{Title: new("Parse dates")})
	ok(nil, err)

	move := coord.Move{Issues: idList(issue.Issue)}
	ok(agent.Claims().Start(t.Context(), coord.Start{Move: move}))
	worktree.Commit("dates.go", "first try\n")
	ok(agent.Reviews().Submit(t.Context(), coord.Submit{Move: move}))
	ok(reviewer.Reviews().Reject(t.Context(), coord.Verdict{Issues: move.Issues, Reason: "no leap years"}))
	worktree.Commit("leap.go", "second try\n")
	ok(agent.Reviews().Submit(t.Context(), coord.Submit{Move: move}))
	return as("reviewer", repo)
}

func TestADiffThatWasStillBeingReadDoesNotShowUnderAnothersCaption(t *testing.T) {
	m, err := newModel(t.Context(), Config{Project: inSecondRound(t)})
	if err != nil {
		t.Fatal(err)
	}
	m.width, m.height = 80, 60
	m.showTab(&m.reviews)

	// A refresh asks for the whole diff again while the first read is under way.
	firstRead := m.loadCurrentView()
	m.loadCurrentView()
	_, secondRead := m.Update(firstRead())

	settle(m, tea.KeyPressMsg{Code: 'v', Text: "v"})
	settle(m, secondRead())

	frame := ansi.Strip(m.frame())
	showsOnlyTheRework := strings.Contains(frame, "+second try") && !strings.Contains(frame, "+first try")
	if !strings.Contains(frame, "since the last rejection") || !showsOnlyTheRework {
		t.Errorf("want only the second round's change, and a caption that says so:\n%s", frame)
	}
}
