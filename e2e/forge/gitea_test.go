//go:build unix

package forge

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const giteaPassword = "not-a-secret"

// giteaConfig takes a directory and a port.
const giteaConfig = `
WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

// TestGitea runs scripts against a real Gitea. They get its address as $GITEA, and its one user's login as $LOGIN.
func TestGitea(t *testing.T) {
	address := startGitea(t, realProgram(t, "gitea"))
	testscript.Run(t, scriptParams(t, "testdata/gitea", func(env *testscript.Env) {
		env.Setenv("GITEA", address)
		env.Setenv("LOGIN", "pat:"+giteaPassword)
	}))
}

func startGitea(t *testing.T, program string) (address string) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	dir := t.TempDir()
	config := filepath.Join(dir, "app.ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, dir, listener.Addr().(*net.TCPAddr).Port), 0o600))
	gitea := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, append(args, "--config", config)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "USER=tester", "PATH=" + os.Getenv("PATH"), "GITEA_WORK_DIR=" + dir}
		return cmd
	}
	for _, step := range []*exec.Cmd{
		gitea("migrate"),
		gitea("admin", "user", "create", "--username", "pat", "--password", giteaPassword, "--email", "test@example.com",
			"--must-change-password=false"),
	} {
		if out, err := step.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", step, err, out)
		}
	}

	var printed bytes.Buffer
	server := gitea("web")
	server.Stdout, server.Stderr, server.WaitDelay = &printed, &printed, time.Second
	must(t, server.Start())
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // it ends by being killed
		close(exited)
	}()
	t.Cleanup(func() {
		_ = server.Process.Kill() // it may have failed to start
		<-exited
		if t.Failed() {
			t.Logf("gitea printed:\n%s", &printed)
		}
	})
	address = listener.Addr().String()
	for {
		if response, err := http.Get("http://" + address + "/api/healthz"); err == nil {
			must(t, response.Body.Close())
			return address
		}
		select {
		case <-exited:
			t.Fatal("gitea did not start")
		case <-time.After(200 * time.Millisecond):
		}
	}
}
