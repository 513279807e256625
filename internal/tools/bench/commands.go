//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
)

func shapes() []shape {
	return []shape{
		{"100", 100, 100, 0},
		{"10,000", 10_000, 1000, 0},
		{"100,000", 100_000, 1000, 0},
		{"10,000 open", 10_000, 10_000, 0},
		{"5,000 sessions", 10_000, 1000, 5000},
	}
}

// usual and huge are the indexes of the two shapes that the ratios are taken at.
const usual, huge = 1, 2

// everyday is one timed command.
type everyday struct {
	name, stdin string
	args        []string
	// shared says that marcus/td has it too.
	shared bool
}

func everydayCommands(s shape, dir string) []everyday {
	payload := fmt.Sprintf(`{"hook_event_name":"PreToolUse","session_id":"bench","cwd":%q,`+
		`"tool_name":"Edit","tool_input":{"file_path":%q}}`, dir, filepath.Join(dir, "src", "free.go"))
	return []everyday{
		{"version", "", []string{"version", "--check=false"}, true},
		{"whoami", "", []string{"whoami"}, true},
		{"show", "", []string{"show", issueID(s.issues / 2)}, true},
		{"log", "", []string{"log", issueID(s.issues - 2), "tried the other parser"}, true},
		{"next", "", []string{"next"}, true},
		{"list", "", []string{"list"}, true},
		{"usage", "", []string{"usage"}, true},
		{"search", "", []string{"search", rareWord}, true},
		{"query", "", []string{"query", "type = bug AND priority <= P1 AND labels ~ security"}, true},
		{"guard", "", []string{"guard", "src/free.go"}, false},
		{"edit hook", payload, []string{"hook", "claude-code"}, false},
		{"statusline", fmt.Sprintf(`{"session_id":"bench","cwd":%q}`, dir), []string{"statusline"}, false},
	}
}

// prepare gives the caller an issue, and another session its locks, and returns
// the calls to time.
func (b *bench) prepare(s shape, program string) ([]call, error) {
	dir, err := b.project(s, program)
	if err != nil {
		return nil, err
	}
	steps := []call{b.in(dir, program, "start", issueID(s.issues-1))}
	if program == b.td {
		lock := b.in(dir, program, "lock").as("locker")
		for n := 0; n < locksHeld; n += 2 {
			lock.args = append(lock.args, fmt.Sprintf("src/part%d/file.go", n), fmt.Sprintf("lib/part%d/*.go", n+1))
		}
		steps = append(steps, lock)
	}
	var calls []call
	for _, command := range everydayCommands(s, dir) {
		if program == b.td || command.shared {
			c := b.in(dir, append([]string{program}, command.args...)...)
			c.stdin = command.stdin
			calls = append(calls, c)
		}
	}
	return calls, runAll(steps...)
}

func (b *bench) commands() error {
	calls := []call{b.in(b.dir, b.empty)}
	for _, s := range shapes() {
		ours, err := b.prepare(s, b.td)
		if err != nil {
			return err
		}
		calls = append(calls, ours...)
	}
	if b.peer != "" {
		theirs, err := b.prepare(shapes()[usual], b.peer)
		if err != nil {
			return err
		}
		calls = append(calls, theirs...)
	}
	results, err := inTurn(b.rounds, calls)
	if err != nil {
		return err
	}
	commands := everydayCommands(shapes()[usual], "")
	byShape := slices.Collect(slices.Chunk(results[1:], len(commands)))
	fmt.Fprintf(b.out, "An empty Go program takes %s ms, and `td version` %s times that.\n\n",
		results[0].ms(), byShape[usual][0].over(results[0]))
	b.reportCommands(commands, byShape)
	return nil
}

// reportCommands takes the samples of each shape and then, if any, the peer's.
func (b *bench) reportCommands(commands []everyday, byShape [][]sample) {
	times := [][]string{{"median ms"}}
	for _, s := range shapes() {
		times[0] = append(times[0], s.name)
	}
	ratios := [][]string{{
		"at 10,000 issues", "÷ `td version`", "marcus/td, ms", "marcus/td ÷ Tandem", "100,000 ÷ 10,000", "MB at 100,000",
	}}
	for i, command := range commands {
		row := []string{command.name}
		for n := range shapes() {
			row = append(row, byShape[n][i].ms())
		}
		ours, oursWhenHuge := byShape[usual][i], byShape[huge][i]
		var peer, lead string
		if b.peer != "" && command.shared {
			theirs := byShape[len(shapes())][i]
			peer, lead = theirs.ms(), theirs.over(ours)
		}
		times = append(times, row)
		ratios = append(ratios, []string{
			command.name, ours.over(byShape[usual][0]), peer, lead, oursWhenHuge.over(ours), oursWhenHuge.mb(),
		})
	}
	b.table(times)
	b.table(ratios)
}
