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
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// System is everything that a command may use of its process: the arguments, the environment and the streams.
type System struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// app is one run of td: its streams, its global flags and what it has opened so far.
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
	// stdinRead is set by the first text that comes from stdin, since there cannot be a second.
	stdinRead bool
}

// exitStatus is the error of a command that has already printed its result, and only needs td to exit with this
// status. For example, td doctor prints its findings and then exits 1.
type exitStatus int //nolint:errname // "return exitStatus(1)" reads better than any name that ends in Error.

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Run runs one command and returns its exit status: 0 when it is done, 1 when it failed or was refused,
// and 2 for wrong usage.
func Run(ctx context.Context, sys System) int {
	a := &app{System: sys, inputLeft: text.MaxInput}
	root := a.root()
	root.SetArgs(lists.NonNil(sys.Args)) // Given nil, cobra would read os.Args.
	cmd, err := root.ExecuteContextC(ctx)
	status, isExitStatus := errors.AsType[exitStatus](err)
	if err == nil || isExitStatus {
		a.recordUse(cmd, nil)
		return int(status)
	}
	failure := fault.From(err)
	if !a.running {
		// The command line was wrong. Cobra's own errors have no code, so they become wrong usage.
		a.json = asksForJSON(sys.Args)
		if failure.Code == fault.Failed {
			failure = usageError(cmd, "%s", err)
		}
	}
	if failure.Code == fault.Usage {
		failure.Message = withoutDatabaseURL(failure.Message)
	}
	a.report(failure)
	a.recordUse(cmd, failure)
	if failure.Code == fault.Usage {
		return 2
	}
	return 1
}

// asksForJSON looks for --json by hand. Parsing stops at the first wrong flag, so in `td list --bad --json` it
// never reaches --json, and the error must still be JSON.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

// report prints an error: as JSON on stdout with --json, and otherwise as text on stderr.
func (a *app) report(failure *fault.Error) {
	type answer struct {
		Error *fault.Error `json:"error"`
	}
	if a.wantsJSON() {
		_ = a.emitJSON(answer{failure})
	}
	// With --format json the error goes to both streams, since its callers look for the line on stderr too.
	if a.json {
		return
	}
	fmt.Fprintln(a.Stderr, "ERROR:", text.Safe(failure.Message))
	if failure.Hint != "" {
		fmt.Fprintln(a.Stderr, "hint:", text.Safe(failure.Hint))
	}
}

// runFunc is the body of a command, as cobra calls it.
type runFunc = func(cmd *cobra.Command, args []string) error

func (a *app) wantsJSON() bool { return a.json || strings.EqualFold(a.format, "json") }

func (a *app) getenv(name string) string { return environ.Env(a.Env).Get(name) }

// warn prints a note on stderr, so that stdout has only the result.
func (a *app) warn(message string) { fmt.Fprintln(a.Stderr, text.Note(message)) }

// options says how to open the project for this run of td.
func (a *app) options() coord.Options {
	opts := coord.Options{Dir: a.workDir, Env: a.Env, Source: journal.FromCLI, Notify: a.warn}
	if a.verbose {
		handler := slog.NewTextHandler(a.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})
		opts.Trace = slog.New(handler).Debug
	}
	return opts
}

// action is the body of a command that works in a project.
type action func(ctx context.Context, project *coord.Project, args []string) error

// inProject makes a command's body that opens the project and then calls do. Nothing is opened before the
// command runs, so its help works outside a project.
func (a *app) inProject(do action) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		project, err := coord.Open(a.options())
		if err != nil {
			return err
		}
		defer project.Close()
		a.project = project
		return do(cmd.Context(), project, args)
	}
}

// recordUse records the command and its error for td stats analytics, if there is a project to record them in.
func (a *app) recordUse(cmd *cobra.Command, err error) {
	mistyped := err != nil && !a.running
	if mistyped && a.project == nil {
		// A mistyped command never ran, so it opened no project. Outside a project it goes uncounted.
		a.project, _ = coord.Open(a.options())
	}
	if a.project != nil {
		a.project.Analytics().Record(strings.TrimPrefix(cmd.CommandPath(), "td "), err)
	}
}
