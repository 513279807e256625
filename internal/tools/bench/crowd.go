//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/sys/disk"
)

const crowdWorktrees = 200

// crowd times forecasts where every worktree changes one file: the first, a second with nothing changed, and one
// after a worktree has changed the file again.
func (b *bench) crowd() error {
	dir, err := b.crowdedRepository()
	if err != nil {
		return err
	}
	// Whatever an earlier run remembered is in this directory, all of which may be lost.
	if err := os.RemoveAll(filepath.Join(dir, ".todos", "run")); err != nil {
		return err
	}
	forecast := func(program, when string) call {
		c := b.in(dir, program, "conflicts")
		c.label = label{program: program, command: when}
		return c
	}
	const first, again, afterAnEdit = "the first run", "with nothing changed", "after an edit in one worktree"
	taken := samples{}
	if err := taken.add(forecast(b.td, first), forecast(b.td, again)); err != nil {
		return err
	}
	if err := changeSharedFile(crowdRoot(dir, 0), 0, time.Now().String()); err != nil {
		return err
	}
	if err := taken.add(forecast(b.td, afterAnEdit)); err != nil {
		return err
	}
	if b.old != "" {
		if err := taken.add(forecast(b.old, first)); err != nil {
			return err
		}
	}
	r := b.summarize(taken)
	rows := [][]string{{"`conflicts`, 200 worktrees changing one file", "s", "÷ older"}}
	for _, when := range []string{first, again, afterAnEdit} {
		ours := r.of(b.td, shape{}, when)
		rows = append(rows, []string{when, ours.seconds(), ours.over(r.of(b.old, shape{}, first))})
	}
	b.table(rows)
	return nil
}

func crowdRoot(dir string, n int) string { return filepath.Join(dir+"-worktrees", fmt.Sprint("w", n)) }

// crowdedRepository has the change committed in half of its worktrees, and uncommitted in the others.
func (b *bench) crowdedRepository() (string, error) {
	dir := filepath.Join(b.dir, "crowd")
	if disk.Exists(dir + ".ready") {
		return dir, nil
	}
	if err := os.RemoveAll(dir + "-worktrees"); err != nil {
		return "", err
	}
	if _, err := b.repository("crowd", b.td); err != nil {
		return "", err
	}
	if err := changeSharedFile(dir, 0, "as it was"); err != nil {
		return "", err
	}
	if err := runAll(b.in(dir, "git", "add", "."), b.commitAll(dir, "Fill")); err != nil {
		return "", err
	}
	for n := range crowdWorktrees {
		if err := b.addCrowdWorktree(dir, n); err != nil {
			return "", err
		}
	}
	return dir, os.WriteFile(dir+".ready", nil, 0o666)
}

func (b *bench) addCrowdWorktree(dir string, n int) error {
	root := crowdRoot(dir, n)
	if err := runAll(b.in(dir, "git", "worktree", "add", "-q", root)); err != nil {
		return err
	}
	if err := changeSharedFile(root, n, root); err != nil {
		return err
	}
	if n%2 == 0 {
		return nil
	}
	return runAll(b.commitAll(root, "Work"))
}

// changeSharedFile writes a file of 100 lines, of which the nth says something else. So some pairs of worktrees
// conflict, and most merge cleanly.
func changeSharedFile(root string, n int, text string) error {
	lines := make([]string, 100)
	for i := range lines {
		lines[i] = fmt.Sprintln("line", i)
	}
	lines[n%len(lines)] = text + "\n"
	return os.WriteFile(filepath.Join(root, "shared.txt"), []byte(strings.Join(lines, "")), 0o666)
}
