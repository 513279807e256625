// Surface records what a release offers to programs, so that this package's test can hold later code to it.
// Run it at the top of the repository, on the release's commit:
//
//	go run ./internal/tools/surface RELEASE
//
// It writes two files to testdata/RELEASE, which are never edited afterwards. facts.txt has a line for each
// command, flag, error code, setting, MCP tool and argument, Go constant and JSON tag. api.go is Go code that
// uses every exported name, field and method. Neither names an internal package, so code may move freely.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "surface:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 1 {
		return errors.New("usage: surface RELEASE")
	}
	api, err := loadAPI(".")
	if err != nil {
		return err
	}
	facts, err := gatherFacts(".", api)
	if err != nil {
		return err
	}
	program, err := writeProgram(api)
	if err != nil {
		return err
	}
	// Mkdir fails if the release is on record, which keeps a record from being replaced to pass the test.
	dir := filepath.Join("internal", "tools", "surface", "testdata", args[0])
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "facts.txt"), []byte(strings.Join(facts, "\n")+"\n"), 0o666),
		os.WriteFile(filepath.Join(dir, "api.go"), program, 0o666),
	)
}
