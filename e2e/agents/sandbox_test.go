//go:build linux

package agents

import (
	"os"
	"testing"
)

// Without this, the other tests could pass because set-up had opened the sandbox wide, or because it was never on.
func TestSandboxLetsAnAgentCommitButNotWriteTheMainWorktree(t *testing.T) {
	forEach(t, sandboxedAgents(), func(t *testing.T, a agent) {
		p := newProject(t, a)
		worker := p.launch("work")
		worker.claim()
		worker.submit()

		for _, file := range []string{"stray.txt", ".git/hooks/stray"} {
			worker.worktree.Write("build.sh", "touch "+p.repo.Path(file)+"\n")
			worker.run("sh build.sh", "Read-only file system")
			if _, err := os.Stat(p.repo.Path(file)); err == nil {
				t.Errorf("the agent wrote %s", file)
			}
		}
	})
}

// Claude Code's sandbox mounts the null device over names such as .bashrc, and git lists those as untracked.
func TestSandboxPlaceholdersAreNotUncommittedWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, claude{sandboxed: true})
	worker := p.launch("work")
	worker.claim()
	worker.run("git status --short", ".bashrc")

	worker.worktree.Write("notes.txt", "real work\n")
	refusal := worker.shell("td review " + p.issue)
	if listed := p.find(`uncommitted work in \S+: (.*)`, refusal); listed != "notes.txt" {
		t.Errorf("the uncommitted work is %q, want notes.txt alone", listed)
	}

	worker.shell("git add notes.txt")
	worker.run("git commit -m 'Add notes'", "1 file changed")
	worker.run("td review "+p.issue, "REVIEW REQUESTED")
}
