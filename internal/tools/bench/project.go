//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// shape is the size of a generated project.
type shape struct {
	name                   string
	issues, open, sessions int
	// epicSize, unless it is 0, puts the issues into epics of that many, each of which waits for the one before.
	epicSize int
}

func small() shape   { return shape{name: "100", issues: 100, open: 100} }
func usual() shape   { return shape{name: "10,000", issues: 10_000, open: 1000} }
func huge() shape    { return shape{name: "100,000", issues: 100_000, open: 1000} }
func allOpen() shape { return shape{name: "10,000 open", issues: 10_000, open: 10_000} }
func chainedEpics() shape {
	return shape{name: "chained epics", issues: 10_000, open: 10_000, epicSize: 100}
}
func manySessions() shape {
	return shape{name: "5,000 sessions", issues: 10_000, open: 1000, sessions: 5000}
}

// justImported is like usual, but is never written to.
func justImported() shape { return shape{name: "just imported", issues: 10_000, open: 1000} }

const (
	entriesPerIssue = 10
	locksHeld       = 1000
	// rareWord is in about one issue in a hundred.
	rareWord = "idempotency"
	// commonWord is in one text in five, and so in nearly every issue.
	commonWord = "token"
)

// issueID spreads the numbers over all ids, as random ones are spread.
func issueID(n int) string { return fmt.Sprintf("td-%06x", (n+1)*0x9e3779%(1<<24)) }

// prose makes the same text on every run.
type prose struct {
	*rand.Rand
	words []string
}

func newProse() prose {
	return prose{rand.New(rand.NewPCG(1, 2)), strings.Fields(`add after auth before branch cache check client config
		cursor database deadline error fails fix for handler header in index is limit login merge migration missing of on
		parser path query queue refresh request retry schema server session slow stream test the timeout to token update
		upload user validate when with worker`)}
}

func (p prose) pick(options ...string) string { return options[p.IntN(len(options))] }

func (p prose) sentence(length int) string {
	words := make([]string, length)
	for i := range words {
		words[i] = p.pick(p.words...)
		if p.IntN(15_000) == 0 {
			words[i] = rareWord
		}
	}
	return strings.Join(words, " ")
}

// exported is one issue of marcus/td's export, which both programs import.
type exported struct {
	Issue        exportedIssue `json:"issue"`
	Logs         []exportedLog `json:"logs"`
	Dependencies []dependency  `json:"dependencies"`
}

type exportedIssue struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Description string    `json:"description"`
	Status      string    `json:"status"`
	Type        string    `json:"type"`
	Priority    string    `json:"priority"`
	Labels      []string  `json:"labels"`
	Parent      string    `json:"parent_id,omitempty"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	ClosedAt    time.Time `json:"closed_at,omitzero"`
}

type exportedLog struct {
	ID      string    `json:"id"`
	Issue   string    `json:"issue_id"`
	Session string    `json:"session_id"`
	Message string    `json:"message"`
	Type    string    `json:"type"`
	At      time.Time `json:"timestamp"`
}

type dependency struct {
	Issue    string `json:"issue_id"`
	On       string `json:"depends_on_id"`
	Relation string `json:"relation_type"`
}

// issue makes the nth issue. The newest are the open ones.
func (s shape) issue(p prose, n int) exported {
	at := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(n) * 20 * time.Minute)
	e := exported{Issue: exportedIssue{
		ID: issueID(n), Title: p.sentence(7), Description: p.sentence(30), Status: "open",
		Type: p.pick("task", "task", "bug", "feature", "chore"), Priority: p.pick("P0", "P1", "P2", "P2", "P3", "P4"),
		Labels: []string{p.pick("backend", "frontend", "security", "infra")}, CreatedAt: at, UpdatedAt: at,
	}}
	if n < s.issues-s.open {
		e.Issue.Status, e.Issue.ClosedAt = "closed", at.Add(time.Hour)
	}
	if n%10 == 5 {
		e.Dependencies = []dependency{{e.Issue.ID, issueID(n - 3), "depends_on"}}
	}
	if s.epicSize > 0 {
		s.putInEpic(&e, n)
	}
	for i := range entriesPerIssue {
		message := p.sentence(11)
		if i%5 == 0 {
			message += fmt.Sprintf(" in src/%s/%s%d.go", p.pick(p.words...), p.pick(p.words...), p.IntN(10))
		}
		e.Logs = append(e.Logs, exportedLog{
			fmt.Sprintf("lg-%08x", n*entriesPerIssue+i), e.Issue.ID, fmt.Sprintf("ses_%06x", n/20), message,
			p.pick("progress", "progress", "progress", "decision", "tried", "result"), at.Add(time.Duration(i) * time.Minute),
		})
	}
	return e
}

func (s shape) putInEpic(e *exported, n int) {
	epic := n - n%s.epicSize
	if n > epic {
		e.Issue.Parent = issueID(epic)
		return
	}
	e.Issue.Type = "epic"
	if n > 0 {
		e.Dependencies = []dependency{{e.Issue.ID, issueID(n - s.epicSize), "depends_on"}}
	}
}

// export writes the project's issues to a file, and returns its path. It makes them one at a time to keep this
// process small, because the system never reports a child's peak memory as less than its parent's.
func (b *bench) export(s shape) (string, error) {
	path := filepath.Join(b.dir, fmt.Sprintf("export-%d-%d-%d.json", s.issues, s.open, s.epicSize))
	if disk.Exists(path) {
		return path, nil
	}
	return path, atomicfile.Rewrite(path, s.writeIssues)
}

func (s shape) writeIssues(w io.Writer) error {
	out := bufio.NewWriter(w)
	p := newProse()
	fmt.Fprint(out, "[")
	for n := range s.issues {
		if n > 0 {
			fmt.Fprint(out, ",")
		}
		if err := json.NewEncoder(out).Encode(s.issue(p, n)); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "]")
	return out.Flush()
}

// repository makes a git repository with a commit, and a program's store in it.
func (b *bench) repository(name, program string) (string, error) {
	dir := filepath.Join(b.dir, name)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	return dir, runAll(
		b.in(b.dir, "git", "init", "-q", "-b", "main", name),
		b.in(dir, "git", "commit", "-q", "--allow-empty", "-m", "Begin"),
		b.in(dir, program, "init"))
}

// project returns the directory of a project of that shape for a program.
func (b *bench) project(s shape, program string) (string, error) {
	name := "project-" + strings.NewReplacer(",", "", " ", "-").Replace(s.name) + b.suffix(program)
	dir := filepath.Join(b.dir, name)
	if disk.Exists(dir + ".ready") {
		return dir, nil
	}
	log.Printf("generating %s", name)
	export, err := b.export(s)
	if err != nil {
		return "", err
	}
	if _, err := b.repository(name, program); err != nil {
		return "", err
	}
	steps := []call{b.in(dir, program, "import", export)}
	for n := range s.sessions / 2 {
		// Half of the old sessions were replaced by a newer one, and half had a name that was used once.
		steps = append(steps, b.in(dir, program, "session", "--new"), b.in(dir, program, "whoami").as(fmt.Sprint("past-", n)))
	}
	if err := runAll(steps...); err != nil {
		return "", err
	}
	return dir, os.WriteFile(dir+".ready", nil, 0o666)
}
