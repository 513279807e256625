//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

// call is one command line, ready to be run any number of times.
type call struct {
	dir, stdin string
	env, args  []string
	// stdout is nil to throw the output away.
	stdout io.Writer
	label  label
}

// in runs commands in a directory as one Claude Code conversation, with a scratch
// HOME, and with the peer's update check and sync switched off.
func (b *bench) in(dir string, args ...string) call {
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir,
		"CLAUDE_CODE_SESSION_ID=bench", fmt.Sprint("CLAUDE_PID=", os.Getpid()),
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com",
		"GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
	}
	if args[0] == b.peer {
		// A forced session spares it from running ps, so it is measured at its best.
		env = append(env, "TD_SESSION_ID=bench", "TD_ANALYTICS=false", "TD_SYNC_AUTO=false", "TD_FEATURE_SYNC_AUTOSYNC=false")
	}
	return call{dir: dir, env: env, args: args}
}

// as makes the call in the session of that name.
func (c call) as(name string) call {
	c.env = append(slices.Clip(c.env), "TD_SESSION_ID="+name)
	return c
}

// sample is what one process cost.
type sample struct {
	// time is how long it took, and cpu how long it and its children had a processor.
	time, cpu time.Duration
	peakBytes int64
}

func (c call) run() (sample, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.dir, c.env, c.stdout, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%.200s: %w: %.500s", strings.Join(c.args, " "), err, stderr.String())
	}
	s := sample{time: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		s.peakBytes = usage.Maxrss
		if runtime.GOOS != "darwin" {
			s.peakBytes *= 1024 // Other systems count in kilobytes.
		}
	}
	return s, nil
}

// forgetOwnPeak keeps what an earlier part used out of the next one's figures. On Linux, a child's peak memory starts
// at its parent's. Other systems have no such file, and no need of it.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	const resetPeak = "5"
	_ = os.WriteFile("/proc/self/clear_refs", []byte(resetPeak), 0)
}

func runAll(calls ...call) error {
	for _, c := range calls {
		if _, err := c.run(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) buildEmptyProgram() error {
	source := filepath.Join(b.dir, "empty.go")
	b.empty = filepath.Join(b.dir, "empty")
	if err := os.MkdirAll(b.dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(source, []byte("package main\n\nfunc main() {}\n"), 0o666); err != nil {
		return err
	}
	return runAll(call{args: []string{"go", "build", "-o", b.empty, source}})
}
