//go:build linux

package agents

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Where isolate.sh puts things.
const (
	programsDir = "/opt/bin" // td and node
	agentsDir   = "/opt/agents/node_modules/.bin"
)

// requireIsolation skips a test under a plain `go test`. Under isolate.sh it
// does not take the script's word, and checks that an agent could reach nothing.
func requireIsolation(t *testing.T) {
	t.Helper()
	if os.Getenv("TDTEST_ISOLATED") == "" {
		t.Skip("this test runs a real agent: use make test-agents")
	}
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	err = errors.Join(onlyLoopback(interfaces), onlyOurVariables(os.Environ()), noAgentOnPath())
	if err != nil {
		t.Fatalf("refusing to run an agent that is not isolated:\n%v", err)
	}
}

// onlyLoopback overlooks interfaces that are down, because some kernels put idle tunnels in every namespace.
func onlyLoopback(interfaces []net.Interface) error {
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", i.Name)
		}
	}
	return nil
}

func onlyOurVariables(environment []string) error {
	ours := []string{"HOME", "PATH", "PWD", "TMPDIR", "TDTEST_ISOLATED"}
	for _, variable := range environment {
		name, _, _ := strings.Cut(variable, "=")
		if !slices.Contains(ours, name) {
			return fmt.Errorf("the environment has %s", name)
		}
	}
	return nil
}

// noAgentOnPath matters because td looks on the PATH for agents to set up and to start.
func noAgentOnPath() error {
	for _, name := range []string{"claude", "codex", "copilot", "cursor-agent", "gemini", "opencode"} {
		if path, err := exec.LookPath(name); err == nil {
			return fmt.Errorf("an agent is on the PATH: %s", path)
		}
	}
	return nil
}

func TestIsolationCheckFindsEachWayOut(t *testing.T) {
	loopback := net.Interface{Name: "lo", Flags: net.FlagUp | net.FlagLoopback}
	if err := onlyLoopback([]net.Interface{loopback, {Name: "sit0"}}); err != nil {
		t.Errorf("an interface that is down was refused: %v", err)
	}
	if onlyLoopback([]net.Interface{loopback, {Name: "eth0", Flags: net.FlagUp}}) == nil {
		t.Error("a network was accepted")
	}
	if onlyOurVariables([]string{"HOME=/scratch", "OPENAI_API_KEY=dummy"}) == nil {
		t.Error("an inherited key was accepted")
	}

	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if err := os.WriteFile(dir+"/codex", nil, 0o755); err != nil {
		t.Fatal(err)
	}
	if noAgentOnPath() == nil {
		t.Error("an agent on the PATH was accepted")
	}
}
