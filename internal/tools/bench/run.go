//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// call is one command line, ready to be run any number of times.
type call struct {
	dir, stdin string
	env, args  []string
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
	wall      time.Duration
	peakBytes int64
}

func (c call) run() (sample, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, c.env, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%.200s: %w: %.500s", strings.Join(c.args, " "), err, stderr.String())
	}
	s := sample{wall: time.Since(start)}
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		s.peakBytes = usage.Maxrss
		if runtime.GOOS != "darwin" {
			s.peakBytes *= 1024 // Other systems count in kilobytes.
		}
	}
	return s, nil
}

func runAll(calls ...call) error {
	for _, c := range calls {
		if _, err := c.run(); err != nil {
			return err
		}
	}
	return nil
}

// inTurn runs each call once a round, so that a slow moment of the machine falls
// on all alike. It returns their median times and their greatest peaks.
func inTurn(rounds int, calls []call) ([]sample, error) {
	if err := runAll(calls...); err != nil { // to warm the caches
		return nil, err
	}
	samples := make([][]sample, len(calls))
	for range rounds {
		for i, c := range calls {
			s, err := c.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	results := make([]sample, len(calls))
	for i := range results {
		results[i] = summarize(samples[i])
	}
	return results, nil
}

// summarize returns the median time and the greatest peak of several samples.
func summarize(samples []sample) sample {
	var walls []time.Duration
	var peak int64
	for _, s := range samples {
		walls = append(walls, s.wall)
		peak = max(peak, s.peakBytes)
	}
	return sample{wall: median(walls), peakBytes: peak}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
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
