//go:build linux

package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/e2e/agents/model"
	"github.com/tandem/tandem/internal/tdtest"
)

// A conversation is an agent that is waiting for its model, which the test plays.
type conversation struct {
	*project
	worktree tdtest.Shell
	// request is the one that the agent is waiting on.
	request *model.Request
	// A headless agent has a process, and an interactive one a screen.
	process *process
	screen  *tdtest.Screen
}

// A process is a headless agent.
type process struct {
	cmd *exec.Cmd
	// outputPath is the file that has its stdout and stderr.
	outputPath string
	// running is done once it has exited.
	running context.Context
}

// converse starts a headless agent, and returns once its prompt has reached the model.
func (p *project) converse(cmd *exec.Cmd, worktree tdtest.Shell, prompt string) *conversation {
	p.t.Helper()
	c := &conversation{project: p, worktree: worktree, process: p.startProcess(cmd)}
	c.awaitText(prompt)
	return c
}

// startProcess starts a command that is killed when the test ends.
func (p *project) startProcess(cmd *exec.Cmd) *process {
	p.t.Helper()
	// With a pipe in place of a file, Wait would also wait for whatever the agent leaves running.
	output, err := os.CreateTemp(p.t.TempDir(), "output")
	p.check(err)
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	p.check(cmd.Start())

	running, exited := context.WithCancelCause(context.Background())
	go func() {
		_ = cmd.Wait()
		exited(fmt.Errorf("the agent ended (%v)", cmd.ProcessState))
	}()
	started := &process{cmd, output.Name(), running}
	p.t.Cleanup(started.kill)
	return started
}

// await waits for the conversation's next request.
func (c *conversation) await(what string, matches func(*model.Request) bool) {
	c.t.Helper()
	ctx := context.Background()
	if c.process != nil {
		ctx = c.process.running
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("it took too long"))
	defer cancel()
	request, err := c.model.Next(ctx, matches)
	if err != nil {
		c.t.Fatalf("the model did not get %s: %v\n%s", what, err, c.lastOutput())
	}
	c.request = request
}

func (c *conversation) awaitText(text string) {
	c.t.Helper()
	c.await(fmt.Sprintf("%q", text), func(r *model.Request) bool { return strings.Contains(r.Body, text) })
}

// lastOutput is the end of what the agent has printed, for the message of a failure.
func (c *conversation) lastOutput() string {
	if c.screen != nil {
		return c.screen.String()
	}
	printed := c.read(c.process.outputPath)
	return printed[max(0, len(printed)-3000):]
}

// call has the agent use a tool, and returns what it tells the model of the result.
func (c *conversation) call(call model.Call) string {
	c.t.Helper()
	id := c.request.Call(call)
	c.await("the result of "+call.String(), func(r *model.Request) bool {
		_, found := r.Result(id)
		return found
	})
	result, _ := c.request.Result(id)
	c.transcript = append(c.transcript, fmt.Sprintf("> %s\n%.600s", call, strings.TrimSpace(result)))
	return result
}

// finish ends the conversation with a last reply, and waits for the agent to exit.
func (c *conversation) finish() {
	c.t.Helper()
	c.finishSaying("Done.")
}

func (c *conversation) finishSaying(reply string) {
	c.t.Helper()
	c.request.Say(reply)
	c.eventually("the agent exits", func() bool { return c.process.running.Err() != nil })
	if !c.process.cmd.ProcessState.Success() {
		c.t.Fatalf("%v\n%s", context.Cause(c.process.running), c.lastOutput())
	}
}

// kill ends the agent's process group without warning.
func (c *conversation) kill() { c.process.kill() }

func (p *process) kill() {
	if p.running.Err() == nil {
		_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	}
	<-p.running.Done()
}

// resume starts the agent again on a conversation that has finished.
func (c *conversation) resume() *conversation {
	c.t.Helper()
	return c.start(c.worktree, func(prompt string) []string { return c.agent.resume(c.id(), prompt) })
}

// id is the agent's own name for a conversation that has finished.
func (c *conversation) id() string {
	c.t.Helper()
	for line := range strings.Lines(c.read(c.process.outputPath)) {
		if id := gjson.Get(line, c.agent.conversationField()); id.Exists() {
			return id.String()
		}
	}
	c.t.Fatalf("the agent printed no %s", c.agent.conversationField())
	return ""
}
