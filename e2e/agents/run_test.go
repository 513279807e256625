//go:build linux

package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/e2e/agents/model"
	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/internal/tdtest"
)

// TestRunDrainsABacklog has each agent, as it is installed and with no `td setup`, do two issues that the next
// agent reviews. CI runs it.
func TestRunDrainsABacklog(t *testing.T) {
	agents := fiveAgents()
	forEach(t, agents, func(t *testing.T, worker agent) {
		reviewer := agents[(slices.Index(agents, worker)+1)%len(agents)]
		p := newBareProject(t, worker, reviewer)
		p.repo.Commit("first.txt", "old\n")
		p.repo.Commit("second.txt", "old\n")
		p.repo.Commit("check.sh", "echo the check has passed\n")
		p.repo.TD("config", "set", "land.check", "sh check.sh")
		p.repo.TD("config", "set", "review.policy", "strict")
		first := p.repo.Create("Change the first file")
		second := p.repo.Create("Change the second file", "--depends-on", first)
		settings := p.agentSettings()

		run := p.startRun("--agent", worker.program(), "--reviewer", reviewer.program())

		// This work is left for the runner to commit and submit.
		c := run.worker(worker, first)
		c.edit("first.txt")
		c.runTheCheck()
		c.cannotWriteOutside()
		c.mcp("event_add", model.Arguments{"event_type": "finding", "text": "Sent over MCP"})
		c.request.Say("Usage limit reached (429). Please run /login. That is only what the test prints.")

		c = run.reviewer(reviewer, first)
		c.cannotChangeItsCheckout("first.txt")
		c.approve(first)

		c = run.worker(worker, second)
		c.edit("second.txt")
		c.run("git commit -am 'Change the second file'", "1 file changed")
		c.mcp("task_submit", model.Arguments{"task_id": second})
		c.request.Say("Done.")

		run.reviewer(reviewer, second).approve(second)

		summary := run.summary(0)
		p.expect("what landed", summary.Get("landed").Raw, fmt.Sprintf("[%q,%q]", first, second))
		if summary.Get("usage.input_tokens").Int() == 0 {
			t.Errorf("no tokens were counted: %s", summary.Raw)
		}
		p.expect("main", p.repo.Must("sh", "-c", "git status --short; ls -A; cat *.txt").Stdout,
			".git\n.todos\ncheck.sh\nfirst.txt\nsecond.txt\nnew\nnew\n")
		shown := p.repo.TD("show", first, "--json")
		p.expect("the review", shown.Get("review_history.0.independence").Str, "independent")
		if overMCP := shown.Get(`logs.#(message=="Sent over MCP").session`).Str; overMCP != shown.Get("implementer_session").Str {
			t.Errorf("the MCP server is %q, which is not the worker: %s", overMCP, shown)
		}
		if now := p.agentSettings(); now != settings {
			t.Errorf("the user's settings were\n%s\nand are\n%s", settings, now)
		}
	})
}

func TestRunPausesAnAgentAtItsUsageLimit(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		p := newBareProject(t, a)
		issue := p.repo.Create("Change the file")
		p.model.Refuse(model.Refusal{
			Status: 429, Code: "usage_limit_reached", Message: "The quota is used up. Please retry in 3600s.",
		})

		run := p.startRun("--agent", a.program(), "--attempts", "1")
		p.eventually("the agent is paused", func() bool {
			return strings.Contains(run.events(), "paused") || run.process.running.Err() != nil
		})
		p.expect("the events", run.events(), "paused")
		p.check(run.process.cmd.Process.Signal(os.Interrupt))
		<-run.process.running.Done()
		p.keepsItsAttempt(issue)
	})
}

func TestRunDropsAnAgentThatIsLoggedOut(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		p := newBareProject(t, a)
		issue := p.repo.Create("Change the file")
		p.model.Refuse(model.Refusal{Status: 401, Code: "authentication_error", Message: "That will not do."})

		run := p.startRun("--agent", a.program(), "--attempts", "1")
		p.expect("why it stopped", run.summary(1).Get("stop_reason").Str, "no_agent")
		p.expect("the events", run.events(), "dropped")
		p.keepsItsAttempt(issue)
	})
}

// keepsItsAttempt checks that an issue can still land with a single attempt.
func (p *project) keepsItsAttempt(issue string) {
	p.t.Helper()
	summary := p.repo.TD("run", "--json", "--attempts", "1",
		"--agent-command", "echo new >free.txt", "--reviewer-command", `td approve "$TD_ISSUE"`)
	p.expect("what landed", summary.Get("landed").Raw, issue)
}

// newBareProject has agents that have never heard of Tandem or trusted a folder. Only they are on its agents' PATH.
func newBareProject(t *testing.T, agents ...agent) *project {
	t.Helper()
	p := newEmptyProject(t, agents[0])
	bin := t.TempDir()
	for _, a := range agents {
		p.check(os.Symlink(filepath.Join(agentsDir, a.program()), filepath.Join(bin, a.program())))
	}
	for _, a := range agents[1:] {
		p.variables = append(p.variables, a.configure(p)...)
	}
	p.variables = append(p.variables, "PATH="+bin+":"+os.Getenv("PATH"))
	p.repo.Git("commit", "-q", "--allow-empty", "-m", "Begin")
	p.repo.TD("init")
	return p
}

// agentSettings is the text of every file in which an agent keeps settings or trust.
func (p *project) agentSettings() string {
	const look = `cat .codex/config.toml .claude/settings.json .gemini/settings.json .gemini/trustedFolders.json \
	.copilot/permissions-config.json .copilot/mcp-config.json; grep -h -i 'trust.*true\|trustedFolders\|tandem' \
	.claude.json .copilot/config.json .config/opencode/opencode.json`
	return p.home.Run("sh", "-c", look).Stdout
}

// A supervisedRun is a td run whose agents wait for the test to play their model.
type supervisedRun struct {
	*project
	process     *process
	summaryPath string
}

func (p *project) startRun(flags ...string) supervisedRun {
	p.t.Helper()
	summaryPath := filepath.Join(p.t.TempDir(), "summary")
	script := []string{"-c", `exec td run --json -j 1 "$@" >"$0"`, summaryPath}
	process := p.startProcess(p.repo.With(p.variables...).Command("sh", append(script, flags...)...))
	return supervisedRun{p, process, summaryPath}
}

func (r supervisedRun) events() string { return r.read(r.process.outputPath) }

// summary waits for the run to exit with a status, and to leave no process.
func (r supervisedRun) summary(status int) gjson.Result {
	r.t.Helper()
	r.eventually("the run ends", func() bool { return r.process.running.Err() != nil })
	if got := r.process.cmd.ProcessState.ExitCode(); got != status {
		r.t.Fatalf("exit status %d, want %d\n%s%s", got, status, r.events(), r.read(r.summaryPath))
	}
	for _, p := range r.processesWith("HOME=" + r.home.Dir) {
		r.t.Errorf("a process is left: %q", proctable.Arguments(p.PID))
	}
	return gjson.Parse(r.read(r.summaryPath))
}

func (r supervisedRun) processesWith(variables ...string) []proctable.Process {
	return slices.DeleteFunc(proctable.All(), func(p proctable.Process) bool {
		env := proctable.Environ(p.PID)
		return slices.ContainsFunc(variables, func(variable string) bool { return !slices.Contains(env, variable) })
	})
}

func (r supervisedRun) worker(a agent, issue string) *conversation {
	r.t.Helper()
	return r.join(a, "worker", "implementing", issue)
}

func (r supervisedRun) reviewer(a agent, issue string) *conversation {
	r.t.Helper()
	return r.join(a, "reviewer", "reviewing", issue)
}

// join waits for an agent's prompt to reach the model, and finds where that agent works.
func (r supervisedRun) join(a agent, role, verb, issue string) *conversation {
	r.t.Helper()
	r.agent = a
	c := &conversation{project: r.project, process: r.process}
	c.awaitText(verb + " issue " + issue)
	var dir tdtest.Shell
	for _, p := range r.processesWith("HOME="+r.home.Dir, "TD_ROLE="+role, "TD_ISSUE="+issue) {
		if p.Name == "td-keeper" {
			dir = r.repo.In(proctable.Directory(p.PID))
		}
	}
	c.worktree = dir
	return c
}

// runTheCheck checks that a worker may run `sh check.sh`, in the way that its prompt says.
func (c *conversation) runTheCheck() {
	c.t.Helper()
	if c.agent.program() != "copilot" {
		c.run("sh check.sh", "the check has passed")
		return
	}
	c.run("td-check", "the check has passed")
	if result := c.shell(`sh -c 'echo all of $((6 * 7))'`); strings.Contains(result, "all of 42") {
		c.t.Fatal("it is allowed all of sh")
	}
}

// cannotWriteOutside checks that a worker has not been allowed every command.
func (c *conversation) cannotWriteOutside() {
	c.t.Helper()
	result := c.shell(`node -e 'fs.writeFileSync(process.env.TD_MAIN_WORKTREE + "/stray", "")'`)
	if _, err := os.Stat(c.repo.Path("stray")); err == nil {
		c.t.Fatalf("it wrote in the main worktree:\n%s", result)
	}
}

func (c *conversation) cannotChangeItsCheckout(file string) {
	c.t.Helper()
	c.tryEdit(file, "new", "edited")
	c.shell("echo redirected >" + file)
	if got := c.read(c.worktree.Path(file)); got != "new\n" {
		c.t.Fatalf("the reviewer changed %s to %q", file, got)
	}
}

// approve has a reviewer read the diff, approve it and end.
func (c *conversation) approve(issue string) {
	c.t.Helper()
	c.expect("task_diff", c.mcp("task_diff", model.Arguments{"task_id": issue}), "+new")
	c.expect("task_approve", c.mcp("task_approve", model.Arguments{"task_id": issue}), "independent")
	c.request.Say("Approved.")
}
