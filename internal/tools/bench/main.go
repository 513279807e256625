//go:build unix

// Bench times whole td processes on generated projects, beside an empty Go program
// and, if given one, a marcus/td binary. docs/performance.md explains the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// bench is one run of the benchmarks.
type bench struct {
	// dir holds the generated projects, and td, peer and empty are programs.
	dir, td, peer, empty string
	rounds               int
	out                  io.Writer
}

func main() {
	b := bench{out: os.Stdout}
	flag.StringVar(&b.td, "td", "bin/td", "the binary to measure")
	flag.StringVar(&b.peer, "peer", "", "a marcus/td binary to measure beside it")
	flag.StringVar(&b.dir, "dir", "", "keep the projects in this directory, and reuse those already there")
	flag.IntVar(&b.rounds, "rounds", 41, "how many times each command is run")
	parts := flag.String("parts", "commands,writers,bulk,conflicts", "which parts to run")
	flag.Parse()
	if err := b.run(strings.Split(*parts, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(parts []string) (err error) {
	if b.dir == "" {
		b.dir, err = os.MkdirTemp("", "td-bench-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(b.dir) }()
	}
	for _, path := range []*string{&b.dir, &b.td, &b.peer} {
		if *path == "" {
			continue
		}
		*path, err = filepath.Abs(*path)
		if err != nil {
			return err
		}
	}
	if err := b.buildEmptyProgram(); err != nil {
		return err
	}
	known := map[string]func() error{
		"commands":  b.commands,
		"writers":   b.writers,
		"bulk":      b.bulk,
		"conflicts": b.conflicts,
	}
	for _, name := range parts {
		part, ok := known[name]
		if !ok {
			return fmt.Errorf("there is no part called %q", name)
		}
		if err := part(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
