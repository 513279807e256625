//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// cycle takes issues from creation to landing in projects of each size, and times three of the steps.
func (b *bench) cycle() error {
	shapes := []shape{small(), usual(), huge()}
	taken := samples{}
	for range b.fewerRounds() {
		for _, s := range shapes {
			if err := b.landOneIssue(s, taken); err != nil {
				return err
			}
		}
	}
	r := b.summarize(taken)
	rows := [][]string{{"median ms", small().name, usual().name, huge().name, "100,000 ÷ 10,000", "MB at 100,000"}}
	for _, name := range []string{"create", "start", "land"} {
		at := func(s shape) sample { return r.of(b.td, s, name) }
		rows = append(rows, []string{
			name, at(small()).ms(), at(usual()).ms(), at(huge()).ms(), at(huge()).over(at(usual())), at(huge()).mb(),
		})
	}
	b.table(rows)
	return nil
}

func (b *bench) landOneIssue(s shape, taken samples) error {
	dir, err := b.project(s, b.td)
	if err != nil {
		return err
	}
	name := fmt.Sprint("work-", time.Now().UnixNano())
	worktree := filepath.Join(b.dir, name)
	td := func(dir, session string, args ...string) call {
		c := b.in(dir, append([]string{b.td}, args...)...).as(session)
		c.label = label{b.td, s.name, args[0]}
		return c
	}

	create := td(dir, "author", "create", "Add "+name, "--json")
	printed, err := taken.addWithOutput(create)
	if err != nil {
		return err
	}
	var issue struct{ ID string }
	if err := json.Unmarshal(printed, &issue); err != nil {
		return err
	}
	if err := runAll(b.in(dir, "git", "worktree", "add", "-q", worktree)); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(worktree, name), []byte(name), 0o666); err != nil {
		return err
	}
	return taken.add(
		td(worktree, "author", "start", issue.ID),
		b.in(worktree, "git", "add", "."),
		b.commitAll(worktree, "Work"),
		td(worktree, "author", "review", issue.ID),
		td(dir, "reviewer", "approve", issue.ID),
		td(dir, "reviewer", "land", issue.ID),
		b.in(dir, "git", "worktree", "remove", worktree),
		b.in(dir, "git", "branch", "-qd", name),
	)
}
