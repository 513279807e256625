//go:build unix

package launch_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/session"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newJob is a job for a user who is logged in to Gemini CLI, and has no other agent.
func newJob(t *testing.T, kind session.Kind) agent.Job {
	t.Helper()
	home := t.TempDir()
	for name, content := range map[string]string{
		"bin/gemini": "", ".gemini/settings.json": `{"theme":"mine"}`, ".gemini/oauth_creds.json": "login",
	} {
		path := filepath.Join(home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o700))
	}
	return agent.Job{
		Choice: agent.Choice{Kind: kind}, Flags: []string{"--debug", "two words"}, Check: "make test",
		Dir: filepath.Join(home, "ws"), Store: filepath.Join(home, "app/.todos"), Scratch: filepath.Join(home, "scratch"),
		Env: []string{"HOME=" + home, "PATH=.:" + filepath.Join(home, "bin")},
	}
}

func TestOnlyWhatIsOnThePathIsInstalled(t *testing.T) {
	job := newJob(t, session.Codex)
	if got := launch.Installed(job.Env); !slices.Equal(got, []agent.Choice{{Kind: session.Gemini}}) {
		t.Errorf("got %v", got)
	}
	if _, err := launch.Prepare(job); !fault.Is(err, fault.NotFound) {
		t.Errorf("got %v", err)
	}
}

func TestAJobsHomeHasTheUsersLoginAndLeavesTheirFilesAlone(t *testing.T) {
	job := newJob(t, session.Gemini)
	command, err := launch.Prepare(job)
	must(t, err)
	env := environ.Env(command.Env)
	expect := func(home, file, want string) {
		t.Helper()
		got, _ := os.ReadFile(filepath.Join(env.Get(home), ".gemini", file))
		if !strings.Contains(string(got), want) {
			t.Errorf("%s in %s has %q, want %q", file, home, got, want)
		}
	}
	expect("GEMINI_CLI_HOME", "oauth_creds.json", "login")
	expect("GEMINI_CLI_HOME", "settings.json", `"tandem"`)

	self, err := os.Executable()
	must(t, err)
	td, err := process.LookPath("td", env)
	if err != nil || !disk.SameFile(td, self) {
		t.Errorf("its td is %q, %v", td, err)
	}

	must(t, os.RemoveAll(job.Scratch))
	expect("HOME", "oauth_creds.json", "login")
	expect("HOME", "settings.json", `{"theme":"mine"}`)
}

func TestAPreviewWritesNothingAndShowsNoKey(t *testing.T) {
	job := newJob(t, session.Gemini)
	got := launch.Preview(job)
	if !strings.Contains(got, "auto_edit --debug 'two words'") || !strings.Contains(got, "make test") {
		t.Error(got)
	}
	if disk.Exists(job.Scratch) {
		t.Error("the scratch directory was made")
	}

	job.Kind = session.OpenCode
	job.Env = append(job.Env, `OPENCODE_CONFIG_CONTENT={"apiKey":"private"}`)
	if got := launch.Preview(job); strings.Contains(got, "private") || !strings.Contains(got, "opencode run") {
		t.Error(got)
	}
}
