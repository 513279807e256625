//go:build linux

package agents

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/e2e/agents/model"
	"github.com/tandem/tandem/internal/tdtest"
)

// patience is how long any one step may take. It is only ever used up by a test that fails.
const patience = 3 * time.Minute

// A project is a repository that is set up for one agent, with a scratch home and a model.
//
// The repository has two files that each hold the line "old". Another session
// has locked locked.txt, and free.txt is there for the agent to change.
type project struct {
	t     *testing.T
	agent agent
	model *model.Server
	// repo and home run commands as a script, in the main worktree and in the home directory.
	repo, home tdtest.Shell
	// variables are what the agent's environment has beside HOME and PATH.
	variables []string
	// setupOutput is what `td setup` told the user.
	setupOutput string
	// issue is the only one that is ready to be taken.
	issue string

	prompts int
	// transcript has every tool call and its result, and is shown if the test fails.
	transcript []string
}

// newProject runs `td setup AGENT --permissions` with any further flags, and takes the trust steps that it names.
func newProject(t *testing.T, a agent, setupFlags ...string) *project {
	t.Helper()
	p := newUntrustedProject(t, a, setupFlags...)
	a.trust(p)
	return p
}

// newEmptyProject has a repository with no commit, and an agent that knows only where its model is.
func newEmptyProject(t *testing.T, a agent) *project {
	t.Helper()
	requireIsolation(t)
	repo := tdtest.NewWith(t, programsDir)
	p := &project{t: t, agent: a, model: model.Start(), repo: repo, home: repo.In("../home")}
	t.Cleanup(func() {
		p.model.Close()
		if t.Failed() {
			t.Logf("the tool calls:\n%s", strings.Join(p.transcript, "\n"))
		}
	})
	p.variables = append(a.configure(p), "SHELL=/bin/bash", "LANG=C.UTF-8", "DO_NOT_TRACK=1")
	repo.Git("init", "-q")
	return p
}

func newUntrustedProject(t *testing.T, a agent, setupFlags ...string) *project {
	t.Helper()
	p := newEmptyProject(t, a)
	repo := p.repo
	repo.Commit("free.txt", "old\n")
	repo.Commit("locked.txt", "old\n")
	repo.TD("init")
	p.setupOutput = repo.TD(append([]string{"setup", a.kind(), "--permissions"}, setupFlags...)...).Stdout
	repo.Git("add", "-A")
	repo.Git("commit", "-q", "-m", "Set up Tandem")

	p.issue = repo.Create("Change the free file")
	other := repo.With("TD_SESSION_ID=other")
	other.TD("start", other.Create("Change the locked file"))
	other.TD("lock", "locked.txt")
	return p
}

func (p *project) agentPath() string {
	return filepath.Join(agentsDir, p.agent.program())
}

// newPrompt returns a prompt that no other conversation has, by which the model knows that conversation's first request.
func (p *project) newPrompt() string {
	p.prompts++
	return fmt.Sprintf("Please do job %03d", p.prompts)
}

// workspace is where `td workspace new NAME` puts the worktree.
func (p *project) workspace(name string) tdtest.Shell {
	return p.repo.In(p.repo.Dir + "-" + name)
}

// launch starts a headless conversation in a new workspace, through `td workspace new`.
func (p *project) launch(workspace string) *conversation {
	p.t.Helper()
	prompt := p.newPrompt()
	args := slices.Concat([]string{"workspace", "new", workspace, "--", p.agentPath()}, p.agent.headless(prompt))
	return p.converse(p.repo.With(p.variables...).Command("td", args...), p.workspace(workspace), prompt)
}

// start starts the agent itself in a worktree that exists. command is, for one, the agent's headless method.
func (p *project) start(worktree tdtest.Shell, command func(prompt string) []string) *conversation {
	p.t.Helper()
	prompt := p.newPrompt()
	args := command(prompt)
	if p.agent == (codex{confined: true}) {
		// With no launcher and no rule, it is for the user to open the sandbox to the store.
		args = append([]string{"--add-dir", p.repo.Path(".todos")}, args...)
	}
	return p.converse(worktree.With(p.variables...).Command(p.agentPath(), args...), worktree, prompt)
}

// show reads a gjson path from `td show --json` of the project's issue.
func (p *project) show(path string) gjson.Result {
	p.t.Helper()
	return p.repo.TD("show", p.issue, "--json").Get(path)
}

// isStale tells whether `td session list` calls a session stale.
func (p *project) isStale(session string) bool {
	p.t.Helper()
	return p.repo.TD("session", "list", "--json").Get(`#(session=="` + session + `").stale`).Bool()
}

// eventually waits for something that another process does in its own time.
func (p *project) eventually(what string, holds func() bool) {
	p.t.Helper()
	deadline := time.Now().Add(patience)
	for !holds() {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (p *project) read(path string) string {
	p.t.Helper()
	content, err := os.ReadFile(path)
	p.check(err)
	return string(content)
}

func (p *project) appendTo(path, text string) {
	p.t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	p.check(err)
	_, err = file.WriteString(text)
	p.check(errors.Join(err, file.Close()))
}

func (p *project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
