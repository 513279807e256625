//go:build unix

package e2e

import (
	"iter"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/cli"
	"github.com/tandem/tandem/internal/tdtest"
)

// These tests walk td's own tree of commands, so they hold new ones unasked.

// commands yields each command with the words that run it.
func commands() iter.Seq2[[]string, *cobra.Command] {
	return func(yield func([]string, *cobra.Command) bool) {
		for queue := cli.Tree().Commands(); len(queue) > 0; queue = append(queue[1:], queue[0].Commands()...) {
			if !yield(strings.Fields(queue[0].CommandPath())[1:], queue[0]) {
				return
			}
		}
	}
}

// speaksAProtocol is for the commands whose streams belong to a host program.
func speaksAProtocol(words []string) bool {
	return slices.Contains([]string{"mcp", "hook", "statusline"}, words[0])
}

func TestEveryCommandPrintsOneJSONValue(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(t *testing.T) (tdtest.Shell, func(*cobra.Command) []string){
		"with no store": func(t *testing.T) (tdtest.Shell, func(*cobra.Command) []string) {
			return tdtest.New(t), func(cmd *cobra.Command) []string { return arguments(cmd, "td-123456") }
		},
		"with nothing stored": func(t *testing.T) (tdtest.Shell, func(*cobra.Command) []string) {
			return tdtest.NewRepo(t), func(*cobra.Command) []string { return nil }
		},
		"with an issue": func(t *testing.T) (tdtest.Shell, func(*cobra.Command) []string) {
			repo := tdtest.NewRepo(t)
			repo.Commit("word", "A file for the commands that take one.")
			return repo, func(cmd *cobra.Command) []string { return arguments(cmd, repo.Create(cmd.CommandPath())) }
		},
		"with a wrong flag": func(t *testing.T) (tdtest.Shell, func(*cobra.Command) []string) {
			return tdtest.New(t), func(*cobra.Command) []string { return []string{"--no-such-flag"} }
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shell, argsFor := prepare(t)
			for words, cmd := range commands() {
				if speaksAProtocol(words) || name == "with no store" && words[0] == "init" {
					continue
				}
				args := slices.Concat(words, argsFor(cmd), []string{"--json"})
				if cmd.Flags().Lookup("timeout") != nil {
					args = append(args, "--timeout", "1ms")
				}
				result := shell.Try(args...)
				if problem := breachOfContract(cmd, result); problem != "" {
					t.Errorf("td %s: %s: %v", strings.Join(args, " "), problem, result)
				}
			}
		})
	}
}

// arguments makes up what a command's usage line asks for.
func arguments(cmd *cobra.Command, id string) (args []string) {
	for _, placeholder := range strings.Fields(cmd.Use)[1:] {
		switch {
		case strings.Contains(placeholder, "ID"):
			args = append(args, id)
		case strings.HasPrefix(placeholder, "["), strings.HasPrefix(placeholder, "-"):
			return args
		default:
			args = append(args, "word")
		}
	}
	return args
}

func breachOfContract(cmd *cobra.Command, result tdtest.Result) string {
	failure := result.Get("error")
	switch {
	case !gjson.Valid(result.Stdout):
		return "stdout is not one JSON value"
	case strings.TrimSpace(result.Stdout) == "null" && !slices.Contains([]string{"next", "current"}, cmd.Name()):
		return "only a missing single thing is null; an empty list is []"
	case result.Status < 0 || result.Status > 2:
		return "the exit status is not 0, 1 or 2"
	case (result.Status == 2) != (result.ErrorCode() == "usage"):
		return "status 2 goes with the code usage"
	case !failure.IsObject():
		return ""
	case result.Status == 0:
		return "an error exits 0"
	case result.ErrorCode() == "" || failure.Get("message").Str == "" || !failure.Get("hint").Exists():
		return "an error has a code, a message and a hint"
	}
	return ""
}

func TestUnknownSubcommandsAreWrongUsage(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	if result := repo.Try("frobnicate"); result.Status != 2 || result.Stdout != "" {
		t.Errorf("td frobnicate: %v", result)
	}
	for words, cmd := range commands() {
		// A group such as session [NAME] takes any word as its own argument.
		if !cmd.HasSubCommands() || strings.Contains(cmd.Use, "NAME") || speaksAProtocol(words) {
			continue
		}
		result := repo.Try(append(words, "frobnicate", "--json")...)
		if takenForAnID := strings.Contains(cmd.Use, "ID") && result.ErrorCode() == "not_found"; result.Status != 2 && !takenForAnID {
			t.Errorf("%s frobnicate: %v", cmd.CommandPath(), result)
		}
	}
}

// Agents' shells leave stdin open and say nothing.
func TestNoCommandWaitsOnASilentStdin(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Quiet")
	silent, open, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	defer open.Close()

	var runs [][]string
	for words, cmd := range commands() {
		if !speaksAProtocol(words) && cmd.Flags().Lookup("timeout") == nil {
			runs = append(runs, append(words, arguments(cmd, id)...))
		}
	}
	together(len(runs), func(i int) tdtest.Result {
		cmd := repo.Command("td", runs[i]...)
		cmd.Stdin = silent
		if err := cmd.Start(); err != nil {
			t.Error(err)
			return tdtest.Result{}
		}
		patience := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		if _ = cmd.Wait(); !patience.Stop() {
			t.Errorf("td %s hung", strings.Join(runs[i], " "))
		}
		return tdtest.Result{}
	})
}
