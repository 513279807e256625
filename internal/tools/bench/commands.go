//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

// command is one timed command.
type command struct {
	name, stdin string
	args        []string
	// shared says that marcus/td has it too.
	shared bool
}

func versionCommand() command {
	return command{"version", "", []string{"version", "--check=false"}, true}
}

func everydayCommands(s shape, dir string) []command {
	payload := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"bench","cwd":%q,`+
		`"tool_name":"Edit","tool_input":{"file_path":%q}}`, dir, filepath.Join(dir, "src", "free.go"))
	return []command{
		versionCommand(),
		{"whoami", "", []string{"whoami"}, true},
		{"show", "", []string{"show", issueID(s.issues / 2)}, true},
		{"log", "", []string{"log", issueID(s.issues - 2), "tried the other parser"}, true},
		{"next", "", []string{"next"}, true},
		{"list", "", []string{"list"}, true},
		{"usage", "", []string{"usage"}, true},
		{"search", "", []string{"search", rareWord}, true},
		{"search, common word", "", []string{"search", commonWord}, true},
		{"query", "", []string{"query", "type = bug AND priority <= P1 AND labels ~ security"}, true},
		{"guard", "", []string{"guard", "src/free.go"}, false},
		{"edit hook", payload, []string{"hook", "claude-code"}, false},
		{"statusline", fmt.Sprintf(`{"session_id":"bench","cwd":%q}`, dir), []string{"statusline"}, false},
	}
}

// callsOf makes the calls of those commands that a program has.
func (b *bench) callsOf(commands []command, program string, s shape, dir string) []call {
	var calls []call
	for _, command := range commands {
		if program != b.peer || command.shared {
			c := b.in(dir, append([]string{program}, command.args...)...)
			c.stdin, c.label = command.stdin, label{program, s.name, command.name}
			calls = append(calls, c)
		}
	}
	return calls
}

// prepare gives the caller an issue, and another session its locks, and returns the calls to time.
func (b *bench) prepare(s shape, program string) ([]call, error) {
	dir, err := b.project(s, program)
	if err != nil {
		return nil, err
	}
	steps := []call{b.in(dir, program, "start", issueID(s.issues-1))}
	if program != b.peer {
		lock := b.in(dir, program, "lock").as("locker")
		for n := 0; n < locksHeld; n += 2 {
			lock.args = append(lock.args, fmt.Sprintf("src/part%d/file.go", n), fmt.Sprintf("lib/part%d/*.go", n+1))
		}
		steps = append(steps, lock)
	}
	return b.callsOf(everydayCommands(s, dir), program, s, dir), runAll(steps...)
}

// commands times the everyday commands on projects of every shape.
func (b *bench) commands() error {
	shapes := []shape{small(), usual(), huge(), allOpen(), chainedEpics(), manySessions()}
	empty := b.in(b.dir, b.empty)
	empty.label = label{program: b.empty}
	calls := []call{empty}
	for _, subject := range []struct {
		program string
		shapes  []shape
	}{{b.td, shapes}, {b.old, []shape{usual(), allOpen()}}, {b.peer, []shape{usual()}}} {
		if subject.program == "" {
			continue
		}
		for _, s := range subject.shapes {
			more, err := b.prepare(s, subject.program)
			if err != nil {
				return err
			}
			calls = append(calls, more...)
		}
	}
	r, err := b.inTurn(b.rounds, calls)
	if err != nil {
		return err
	}
	fmt.Fprintf(b.out, "An empty Go program takes %s ms, and `td version` %s times that.\n\n",
		r.of(b.empty, shape{}, "").ms(), r.of(b.td, usual(), "version").over(r.of(b.empty, shape{}, "")))
	b.reportCommands(shapes, r)
	return nil
}

func (b *bench) reportCommands(shapes []shape, r results) {
	times := [][]string{{"median ms"}}
	for _, s := range shapes {
		times[0] = append(times[0], s.name)
	}
	ratios := [][]string{{
		"at 10,000 issues", "÷ `td version`", "÷ older", "marcus/td, ms", "marcus/td ÷ Tandem",
		"100,000 ÷ 10,000", "MB at 100,000",
	}}
	backlogs := [][]string{{"10,000 open", "÷ `td version`", "÷ older", "in chained epics, ÷ `td version`"}}
	for _, command := range everydayCommands(usual(), "") {
		name := command.name
		at := func(s shape) sample { return r.of(b.td, s, name) }
		overVersion := func(s shape) string { return at(s).over(r.of(b.td, s, "version")) }
		overOlder := func(s shape) string { return at(s).over(r.of(b.old, s, name)) }
		row := []string{name}
		for _, s := range shapes {
			row = append(row, at(s).ms())
		}
		times = append(times, row)
		theirs := r.of(b.peer, usual(), name)
		ratios = append(ratios, []string{
			name, overVersion(usual()), overOlder(usual()), theirs.ms(), theirs.over(at(usual())),
			at(huge()).over(at(usual())), at(huge()).mb(),
		})
		if slices.Contains([]string{"next", "list", "usage", "statusline"}, name) {
			backlogs = append(backlogs, []string{
				name, overVersion(allOpen()), overOlder(allOpen()), overVersion(chainedEpics()),
			})
		}
	}
	b.table(times)
	b.table(ratios)
	b.table(backlogs)
}

// reports times the commands that read every timeline, and last, in a project where nothing has followed the import.
func (b *bench) reports() error {
	commands := []command{
		versionCommand(),
		{name: "stats", args: []string{"stats"}},
		{name: "query on a timeline field", args: []string{"query", "log.type = blocker"}},
		{name: "last, after an import", args: []string{"last"}},
	}
	var calls []call
	for _, program := range b.tandems() {
		dir, err := b.project(justImported(), program)
		if err != nil {
			return err
		}
		calls = append(calls, b.callsOf(commands, program, justImported(), dir)...)
	}
	r, err := b.inTurn(b.fewerRounds(), calls)
	if err != nil {
		return err
	}
	rows := [][]string{{"at 10,000 issues", "ms", "÷ `td version`", "÷ older", "MB"}}
	version := r.of(b.td, justImported(), "version")
	for _, command := range commands[1:] {
		ours, older := r.of(b.td, justImported(), command.name), r.of(b.old, justImported(), command.name)
		rows = append(rows, []string{command.name, ours.ms(), ours.over(version), ours.over(older), ours.mb()})
	}
	b.table(rows)
	return nil
}

// fewerRounds is for what takes too long to run as often as an everyday command.
func (b *bench) fewerRounds() int { return b.rounds/4 + 1 }
