package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tandem/tandem/internal/cli"
)

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	committed, err := os.ReadFile("../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	if diff := udiff.Unified("docs/commands.md", "the commands", string(committed), reference(cli.Tree())); diff != "" {
		t.Errorf("run make docs:\n%s", diff)
	}
}

func TestAnArchiveHasCompletionsAndManPages(t *testing.T) {
	t.Chdir("../../..")
	dir := t.TempDir()
	var packed bytes.Buffer
	if err := writeExtras(dir, cli.Tree(), "v1.2.3"); err != nil {
		t.Fatal(err)
	}
	if err := writeZip(&packed, os.DirFS(dir)); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"completions/td.bash":   "__start_td",
		"completions/_td":       "#compdef td",
		"completions/td.fish":   "complete -c td",
		"completions/td.ps1":    "Register-ArgumentCompleter",
		"man/man1/td.1":         "Tandem v1.2.3",
		"man/man1/td-import.1":  "td import [PATH]",
		"man/man1/td-dep-add.1": "td dep add",
		"docs/commands.md":      "### td import",
		"LICENSE":               "MIT",
	} {
		if content, err := fs.ReadFile(archive, name); err != nil || !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q (%v)", name, want, err)
		}
	}
}
