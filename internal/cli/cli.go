// Package cli is the command line. A command parses its flags into a typed
// request, makes one call to coord, and renders the answer.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// System is all that a command may use of its process.
type System struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// app is one run of td.
type app struct {
	System
	// The flags that every command takes.
	json, verbose   bool
	format, workDir string

	// running is false while the command line is still being parsed.
	running bool
	// project is set once the command has opened one.
	project *coord.Project
	// inputLeft is how many more bytes may be read from stdin and from files.
	inputLeft int
	stdinRead bool
}

// exitStatus ends a command that has already said all it has to say.
type exitStatus int //nolint:errname // it reads as what it is at the call: return exitStatus(1)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run runs one command and returns its exit status: 0 done, 1 failed or refused,
// 2 wrong usage.
func Run(ctx context.Context, sys System) int {
	a := &app{System: sys, inputLeft: text.MaxInput}
	root := a.root()
	root.SetArgs(append([]string{}, sys.Args...))
	cmd, err := root.ExecuteContextC(ctx)
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		a.count(cmd, nil)
		return int(status)
	}
	failure := fault.From(err)
	if !a.running {
		a.json = asksForJSON(sys.Args)
		if failure.Code == fault.Failed {
			failure = usageError(cmd, "%s", err)
		}
	}
	a.report(failure)
	a.count(cmd, failure)
	if failure.Code == fault.Usage {
		return 2
	}
	return 1
}

// asksForJSON is for a command line that could not be parsed as far as the flag.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

func (a *app) report(failure *fault.Error) {
	if a.wantsJSON() {
		_ = a.emitJSON(struct {
			Error *fault.Error `json:"error"`
		}{failure})
	}
	// Callers of --format json look for the line on stderr as well.
	if !a.json {
		fmt.Fprintln(a.Stderr, "ERROR:", text.Safe(failure.Message))
		if failure.Hint != "" {
			fmt.Fprintln(a.Stderr, "hint:", text.Safe(failure.Hint))
		}
	}
}

func (a *app) wantsJSON() bool { return a.json || strings.EqualFold(a.format, "json") }

func (a *app) getenv(name string) string { return caller.Env(a.Env).Get(name) }

// warn writes to stderr, which keeps stdout for the result.
func (a *app) warn(message string) { fmt.Fprintln(a.Stderr, "note:", text.Safe(message)) }

func (a *app) options() coord.Options {
	opts := coord.Options{Dir: a.workDir, Env: a.Env, Source: journal.FromCLI, Notify: a.warn}
	if a.verbose {
		handler := slog.NewTextHandler(a.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})
		opts.Trace = slog.New(handler).Debug
	}
	return opts
}

// action is the body of a command that works in a project.
type action func(ctx context.Context, p *coord.Project, args []string) error

// inProject opens the project only when the command runs, so help needs none.
func (a *app) inProject(do action) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if a.project, err = coord.Open(a.options()); err != nil {
			return err
		}
		return do(cmd.Context(), a.project, args)
	}
}
