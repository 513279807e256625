//go:build unix

// Bench times whole td processes on generated projects, beside an empty Go program and, if given them, an older
// Tandem and marcus/td. docs/performance.md explains the method.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// bench is one run of the benchmarks.
type bench struct {
	// dir holds the generated projects.
	dir string
	// These are programs. Old and peer are empty if they were not given.
	td, old, peer, empty string
	rounds               int
	// cpu says to report processor time, and not the time that passed.
	cpu bool
	out io.Writer
}

// part is a piece of the run that can be asked for by name.
type part struct {
	name string
	run  func() error
}

func (b *bench) parts() []part {
	return []part{
		{"commands", b.commands},
		{"reports", b.reports},
		{"cycle", b.cycle},
		{"writers", b.writers},
		{"bulk", func() error { return b.bulk(usual(), 3) }},
		{"huge", func() error { return b.bulk(huge(), 1) }},
		{"conflicts", b.conflicts},
		{"crowd", b.crowd},
		{"run", b.supervised},
		{"team", b.team},
		{"huge-team", b.hugeTeam},
	}
}

func main() {
	b := bench{out: os.Stdout}
	var all []string
	for _, p := range b.parts() {
		all = append(all, p.name)
	}
	flag.StringVar(&b.td, "td", "bin/td", "the binary to measure")
	flag.StringVar(&b.old, "old", "", "an older Tandem binary to measure beside it")
	flag.StringVar(&b.peer, "peer", "", "a marcus/td binary to measure beside it")
	flag.StringVar(&b.dir, "dir", "", "keep the projects in this directory, and reuse those already there")
	flag.IntVar(&b.rounds, "rounds", 41, "how many times each everyday command is run")
	flag.BoolVar(&b.cpu, "cpu", false, "report user and system time, which a busy machine disturbs less")
	names := flag.String("parts", strings.Join(all, ","), "which parts to run")
	flag.Parse()
	if err := b.run(strings.Split(*names, ",")); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(names []string) (err error) {
	parts, err := b.partsNamed(names)
	if err != nil {
		return err
	}
	if b.dir == "" {
		b.dir, err = os.MkdirTemp("", "td-bench-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(b.dir) }()
	}
	if err := makeAbsolute(&b.dir, &b.td, &b.old, &b.peer); err != nil {
		return err
	}
	if err := b.buildEmptyProgram(); err != nil {
		return err
	}
	for _, p := range parts {
		forgetOwnPeak()
		start := time.Now()
		if err := p.run(); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		log.Printf("%s took %s", p.name, time.Since(start).Round(time.Second))
	}
	return nil
}

func (b *bench) partsNamed(names []string) ([]part, error) {
	known := b.parts()
	var parts []part
	for _, name := range names {
		n := slices.IndexFunc(known, func(p part) bool { return p.name == name })
		if n < 0 {
			return nil, fmt.Errorf("there is no part called %q", name)
		}
		parts = append(parts, known[n])
	}
	return parts, nil
}

// makeAbsolute leaves an empty path as it is.
func makeAbsolute(paths ...*string) (err error) {
	for _, path := range paths {
		if *path == "" {
			continue
		}
		*path, err = filepath.Abs(*path)
		if err != nil {
			return err
		}
	}
	return nil
}

// tandems lists the binary that is measured and, if one was given, the older one.
func (b *bench) tandems() []string {
	if b.old == "" {
		return []string{b.td}
	}
	return []string{b.td, b.old}
}

// suffix tells one program's projects from another's.
func (b *bench) suffix(program string) string {
	switch program {
	case b.td:
		return ""
	case b.old:
		return "-old"
	default:
		return "-peer"
	}
}
