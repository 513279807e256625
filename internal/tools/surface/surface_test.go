package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

const repositoryRoot = "../../.."

// recordsOf reads one file of each release's record, by its path.
func recordsOf(t *testing.T, file string) map[string]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*", file))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no release has a %s (%v)", file, err)
	}
	records := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(content), "/internal/") {
			t.Errorf("%s names an internal package", path)
		}
		records[path] = strings.ReplaceAll(strings.TrimSpace(string(content)), "\r\n", "\n")
	}
	return records
}

func TestAllThatWasReleasedIsStillOffered(t *testing.T) {
	api, err := loadAPI(repositoryRoot)
	if err != nil {
		t.Fatal(err)
	}
	present, err := gatherFacts(repositoryRoot, api)
	if err != nil {
		t.Fatal(err)
	}
	for path, released := range recordsOf(t, "facts.txt") {
		for _, found := range breaks(strings.Split(released, "\n"), present) {
			t.Errorf("%s: %s", path, found)
		}
	}
}

func TestGoCodeWrittenForAReleaseStillCompiles(t *testing.T) {
	for path := range recordsOf(t, "api.go") {
		if out, err := exec.Command("go", "build", "-gcflags=-e", path).CombinedOutput(); err != nil {
			t.Errorf("%v:\n%s", err, out)
		}
	}
}

func TestWhatCountsAsABreak(t *testing.T) {
	released := []string{"tool a", "tool a requires x", "tool a takes x <string>"}
	for name, c := range map[string]struct {
		present []string
		breaks  int
	}{
		"the same":                {released, 0},
		"a new optional argument": {append(slices.Clone(released), "tool a takes y <string>"), 0},
		"a new tool":              {append(slices.Clone(released), "tool b", "tool b requires y"), 0},
		"no longer required":      {[]string{"tool a", "tool a takes x <string>"}, 0},
		"a new required argument": {append(slices.Clone(released), "tool a requires y"), 1},
		"another type":            {[]string{"tool a", "tool a requires x", "tool a takes x <integer>"}, 1},
		"the tool is gone":        {nil, 2},
	} {
		if got := breaks(released, c.present); len(got) != c.breaks {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestAHiddenFlagIsPartOfTheSurface(t *testing.T) {
	with, without := &cobra.Command{Use: "td"}, &cobra.Command{Use: "td"}
	with.Flags().BoolP("old", "o", false, "")
	with.Flags().Lookup("old").Hidden = true

	got := breaks(commandFacts(with, nil), commandFacts(without, nil))
	want := []string{"gone or changed: flag td --old [=<bool>]", "gone or changed: flag td -o means --old"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
