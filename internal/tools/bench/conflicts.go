//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/sys/disk"
)

const forecastFiles, forecastWorktrees = 20_000, 16

// conflicts times a forecast against git status in each worktree in turn.
func (b *bench) conflicts() error {
	dir, worktrees, err := b.busyRepository()
	if err != nil {
		return err
	}
	forecast := b.in(dir, b.td, "conflicts")
	forecast.label = label{program: b.td}
	calls := []call{forecast}
	for _, worktree := range worktrees {
		status := b.in(worktree, "git", "status")
		status.label = label{program: "git", command: worktree}
		calls = append(calls, status)
	}
	r, err := b.inTurn(5, calls)
	if err != nil {
		return err
	}
	var statuses sample
	for _, status := range calls[1:] {
		statuses.time += r[status.label].time
	}
	b.table([][]string{
		{"16 worktrees, 20,000 files", "ms", "`git status` in each, ms", "ratio"},
		{"conflicts", r[forecast.label].ms(), statuses.ms(), r[forecast.label].over(statuses)},
	})
	return nil
}

// busyRepository gives each worktree a commit and an uncommitted change, and each
// pair of neighbours a file that both have changed.
func (b *bench) busyRepository() (dir string, worktrees []string, err error) {
	dir = filepath.Join(b.dir, "forecast")
	for n := range forecastWorktrees {
		worktrees = append(worktrees, fmt.Sprint(dir, "-", n))
	}
	if disk.Exists(dir + ".ready") {
		return dir, worktrees, nil
	}
	if _, err := b.repository("forecast", b.td); err != nil {
		return "", nil, err
	}
	for n := range forecastFiles {
		if err := writeNumberedFile(dir, n, fmt.Sprintln("file", n)); err != nil {
			return "", nil, err
		}
	}
	if err := runAll(b.in(dir, "git", "add", "."), b.commitAll(dir, "Fill")); err != nil {
		return "", nil, err
	}
	for n, root := range worktrees {
		if err := b.addBusyWorktree(dir, root, n); err != nil {
			return "", nil, err
		}
	}
	// Git reads again any file as new as its index, which would slow both sides.
	time.Sleep(2 * time.Second)
	return dir, worktrees, os.WriteFile(dir+".ready", nil, 0o666)
}

// addBusyWorktree makes the nth worktree of the repository in dir.
func (b *bench) addBusyWorktree(dir, root string, n int) error {
	if err := os.RemoveAll(root); err != nil {
		return err
	}
	if err := runAll(b.in(dir, "git", "worktree", "add", "-q", root)); err != nil {
		return err
	}
	ownFile, sharedFile := 100+n, n/2
	if err := writeNumberedFile(root, ownFile, root); err != nil {
		return err
	}
	if err := runAll(b.commitAll(root, "Work")); err != nil {
		return err
	}
	return writeNumberedFile(root, sharedFile, root)
}

func (b *bench) commitAll(dir, message string) call {
	return b.in(dir, "git", "-c", "gc.auto=0", "commit", "-qam", message)
}

func writeNumberedFile(root string, n int, content string) error {
	dir := filepath.Join(root, fmt.Sprint("part", n%200))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, fmt.Sprint("file", n, ".txt")), []byte(content), 0o666)
}
