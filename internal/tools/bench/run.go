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
		"PATH=" + os.Getenv("PATH"), "HOME=" + b.dir, "CLAUDE_CODE_SESSION_ID=bench", fmt.Sprint("CLAUDE_PID=", os.Getpid()),
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
	}
	if args[0] == b.peer {
		// A forced session spares it from running ps, so it is measured at its best.
		env = append(env, "TD_SESSION_ID=bench", "TD_ANALYTICS=false", "TD_SYNC_AUTO=false", "TD_FEATURE_SYNC_AUTOSYNC=false")
	}
	return call{dir: dir, env: env, args: args}
}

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
		if s.peakBytes = usage.Maxrss; runtime.GOOS != "darwin" {
			s.peakBytes *= 1024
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
	walls, results := make([][]time.Duration, len(calls)), make([]sample, len(calls))
	for range rounds {
		for i, c := range calls {
			s, err := c.run()
			if err != nil {
				return nil, err
			}
			walls[i], results[i].peakBytes = append(walls[i], s.wall), max(results[i].peakBytes, s.peakBytes)
		}
	}
	for i := range results {
		results[i].wall = median(walls[i])
	}
	return results, nil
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

// table prints Markdown, ready for the docs.
func (b *bench) table(rows [][]string) {
	for i, row := range rows {
		if fmt.Fprintf(b.out, "| %s |\n", strings.Join(row, " | ")); i == 0 {
			fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}
	fmt.Fprintln(b.out)
}

func (s sample) ms() string { return fmt.Sprintf("%.1f", s.wall.Seconds()*1000) }

func (s sample) mb() string { return fmt.Sprintf("%.0f", float64(s.peakBytes)/1e6) }

func (s sample) over(base sample) string {
	return fmt.Sprintf("%.2f", s.wall.Seconds()/base.wall.Seconds())
}
