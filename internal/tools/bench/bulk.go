//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func bulkCommands(export, dir string) []command {
	return []command{
		{name: "import", args: []string{"import", export}},
		{name: "rebuild-state", args: []string{"rebuild-state"}},
		{name: "export", args: []string{"export", "--output", filepath.Join(dir, ".git", "export.json")}},
		{name: "doctor", args: []string{"doctor"}},
	}
}

// bulk times the commands whose work is the whole project, and weighs the index.
func (b *bench) bulk(s shape, rounds int) error {
	export, err := b.export(s)
	if err != nil {
		return err
	}
	taken := samples{}
	var weights []string
	for range rounds {
		weights = nil
		for _, program := range b.tandems() {
			weight, err := b.runBulkCommands(s, export, program, taken)
			if err != nil {
				return err
			}
			weights = append(weights, weight)
		}
	}
	r := b.summarize(taken)
	rows := [][]string{{s.name + " issues", "s", "MB", "older, s", "older, MB", "÷ older"}}
	for _, command := range bulkCommands("", "") {
		ours, older := r.of(b.td, s, command.name), r.of(b.old, s, command.name)
		rows = append(rows, []string{command.name, ours.seconds(), ours.mb(), older.seconds(), older.mb(), ours.over(older)})
	}
	b.table(rows)
	for n, whose := range []string{"The index", "The older index"}[:len(weights)] {
		fmt.Fprintf(b.out, "%s is %s.\n\n", whose, weights[n])
	}
	return nil
}

// runBulkCommands runs them in a new project, and describes its index.
func (b *bench) runBulkCommands(s shape, export, program string, taken samples) (weight string, err error) {
	dir, err := b.repository("bulk", program)
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	commands := bulkCommands(export, dir)
	if program == b.old && s == huge() {
		commands = commands[:2] // an older export or doctor may take minutes, and their target is not a ratio
	}
	if err := taken.add(b.callsOf(commands, program, s, dir)...); err != nil {
		return "", err
	}
	return weigh(filepath.Join(dir, ".todos", "index"))
}

func weigh(index string) (string, error) {
	entries, err := os.ReadDir(index)
	if err != nil {
		return "", err
	}
	var total, head int64
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return "", err
		}
		total += info.Size()
		if entry.Name() == "head" {
			head = info.Size()
		}
	}
	const format = "%d files and %.0f MB, with a head of %.1f KB"
	return fmt.Sprintf(format, len(entries), float64(total)/1e6, float64(head)/1e3), nil
}
