//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"
)

const writerCount, writesEach = 64, 20

// writers has many sessions log to one issue at once.
func (b *bench) writers() error {
	rows := [][]string{{"64 writers", "writes a second", "failed", "median ms", "slowest ms"}}
	for _, program := range []struct{ name, path string }{{"Tandem", b.td}, {"marcus/td", b.peer}} {
		if program.path == "" {
			continue
		}
		dir, err := b.project(shapes()[usual], program.path)
		if err != nil {
			return err
		}
		walls := make([][]time.Duration, writerCount)
		var crowd sync.WaitGroup
		start := time.Now()
		for w := range writerCount {
			write := b.in(dir, program.path, "log", issueID(shapes()[usual].issues-3), "one of many").as(fmt.Sprint("writer-", w))
			crowd.Go(func() {
				for range writesEach {
					if s, err := write.run(); err == nil {
						walls[w] = append(walls[w], s.wall)
					}
				}
			})
		}
		crowd.Wait()
		elapsed, done := time.Since(start), slices.Concat(walls...)
		if len(done) == 0 {
			return fmt.Errorf("no write of %s succeeded", program.name)
		}
		rows = append(rows, []string{
			program.name, fmt.Sprintf("%.0f", float64(len(done))/elapsed.Seconds()), strconv.Itoa(writerCount*writesEach - len(done)),
			sample{wall: median(done)}.ms(), sample{wall: slices.Max(done)}.ms(),
		})
	}
	b.table(rows)
	return nil
}

// bulk times the two commands whose work is the whole project.
func (b *bench) bulk() error {
	const rounds = 3
	rows := [][]string{{"whole project", "10,000, s", "100,000, s", "ratio", "MB at 100,000"}}
	var walls [2][2][]time.Duration
	var peaks [2]sample
	for range rounds {
		for size, s := range []shape{shapes()[usual], shapes()[huge]} {
			export, err := b.export(s)
			if err != nil {
				return err
			}
			dir, err := b.repository("bulk", b.td)
			if err != nil {
				return err
			}
			for i, c := range []call{b.in(dir, b.td, "import", export), b.in(dir, b.td, "rebuild-state")} {
				if peaks[i], err = c.run(); err != nil {
					return err
				}
				walls[i][size] = append(walls[i][size], peaks[i].wall)
			}
		}
	}
	for i, name := range []string{"import", "rebuild-state"} {
		small, large := sample{wall: median(walls[i][0])}, sample{wall: median(walls[i][1])}
		rows = append(rows, []string{
			name, fmt.Sprintf("%.1f", small.wall.Seconds()), fmt.Sprintf("%.1f", large.wall.Seconds()), large.over(small), peaks[i].mb(),
		})
	}
	b.table(rows)
	return nil
}

const forecastFiles, forecastWorktrees = 20_000, 16

// conflicts times a forecast against git status in each worktree in turn.
func (b *bench) conflicts() error {
	dir, worktrees, err := b.busyRepository()
	if err != nil {
		return err
	}
	calls := []call{b.in(dir, b.td, "conflicts")}
	for _, worktree := range worktrees {
		calls = append(calls, b.in(worktree, "git", "status"))
	}
	results, err := inTurn(5, calls)
	if err != nil {
		return err
	}
	var statuses sample
	for _, s := range results[1:] {
		statuses.wall += s.wall
	}
	b.table([][]string{
		{"16 worktrees, 20,000 files", "ms", "`git status` in each, ms", "ratio"},
		{"conflicts", results[0].ms(), statuses.ms(), results[0].over(statuses)},
	})
	return nil
}

// busyRepository gives each worktree a commit and an uncommitted change, and each
// pair of neighbours a file that both have changed.
func (b *bench) busyRepository() (dir string, worktrees []string, err error) {
	if dir, err = b.repository("forecast", b.td); err != nil {
		return "", nil, err
	}
	write := func(root string, n int, content string) {
		path := filepath.Join(root, fmt.Sprint("part", n%200), fmt.Sprint("file", n, ".txt"))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
	}
	for n := range forecastFiles {
		write(dir, n, fmt.Sprintln("file", n))
	}
	err = errors.Join(err, runAll(b.in(dir, "git", "add", "."), b.in(dir, "git", "-c", "gc.auto=0", "commit", "-qm", "Fill")))
	for w := 0; w < forecastWorktrees && err == nil; w++ {
		root := fmt.Sprint(dir, "-", w)
		err = errors.Join(os.RemoveAll(root), runAll(b.in(dir, "git", "worktree", "add", "-q", root)))
		write(root, 100+w, root)
		err = errors.Join(err, runAll(b.in(root, "git", "-c", "gc.auto=0", "commit", "-qam", "Work")))
		write(root, w/2, root)
		worktrees = append(worktrees, root)
	}
	// Git reads again any file as new as its index, which would slow both sides.
	time.Sleep(2 * time.Second)
	return dir, worktrees, err
}
