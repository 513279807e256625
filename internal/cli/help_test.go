package cli

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// runTD runs td in this process, with an empty environment, in a directory that has no store.
func runTD(t *testing.T, args ...string) (stdout string, status int) {
	t.Helper()
	return runIn(t, t.TempDir(), args...)
}

func runIn(t *testing.T, dir string, args ...string) (stdout string, status int) {
	t.Helper()
	var out, errOut strings.Builder
	status = Run(t.Context(), System{
		Args: args, Env: []string{"TD_WORK_DIR=" + dir}, Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errOut,
	})
	return out.String(), status
}

func TestTheHelpFitsOneScreen(t *testing.T) {
	for _, args := range [][]string{{}, {"--help"}, {"-h"}, {"help"}} {
		help, status := runTD(t, args...)
		lines := strings.Split(strings.TrimSuffix(help, "\n"), "\n")
		if status != 0 || len(lines) > 24 || !strings.HasSuffix(help, "td help --all\n") {
			t.Fatalf("td %s exits %d with %d lines:\n%s", args, status, len(lines), help)
		}
		var listed []string
		for _, line := range lines {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("over 80 columns: %s", line)
			}
			// A name that is no command would have no summary after it.
			if words := strings.Fields(line); strings.HasPrefix(line, "  ") && len(words) > 1 {
				listed = append(listed, words[0])
			}
		}
		if got, want := strings.Join(listed, " "), strings.Join(mainCommands(), " "); got != want {
			t.Errorf("td %s lists %s, want %s", args, got, want)
		}
	}
}

func TestHelpAllListsEveryCommandAndEachHasItsOwnHelp(t *testing.T) {
	all, _ := runTD(t, "help", "--all")
	for _, cmd := range Tree().Commands() {
		if !cmd.Hidden && !strings.Contains(all, "\n  "+cmd.Name()+" ") {
			t.Errorf("td help --all lacks %s", cmd.Name())
		}
		for _, args := range [][]string{{"help", cmd.Name()}, {cmd.Name(), "--help"}} {
			if help, _ := runTD(t, args...); !strings.Contains(help, "Usage:\n  td "+cmd.Use) {
				t.Errorf("td %s prints:\n%s", args, help)
			}
		}
	}
}
