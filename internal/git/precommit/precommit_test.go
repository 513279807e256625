//go:build unix

package precommit_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/git/precommit"
)

func TestInstallBesideEveryKindOfHook(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		mode   fs.FileMode
		link   bool
		theirs string
	}{
		"none":                 {},
		"shell that exits":     {script: "#!/bin/sh\necho theirs\nexit 0", mode: 0o750, theirs: "theirs\n"},
		"bash through env":     {script: "#!/usr/bin/env bash\nset -eu\nexec echo theirs\n", mode: 0o755, theirs: "theirs\n"},
		"only a first line":    {script: "#!/bin/sh\n", mode: 0o755},
		"first line not ended": {script: "#!/bin/sh", mode: 0o755},
		"no interpreter":       {script: "echo theirs\n", mode: 0o755, theirs: "theirs\n"},
		"another language":     {script: "#!/usr/bin/env cat\ntheirs\n", mode: 0o755, theirs: "#!/usr/bin/env cat\ntheirs\n"},
		"switched off":         {script: "#!/bin/sh\necho theirs\n", mode: 0o644},
		"linked dispatcher": {
			script: "#!/bin/sh\nbasename \"$0\"; ls \"$(dirname \"$0\")\"; basename \"$(readlink \"$0\")\"\n",
			mode:   0o755, link: true, theirs: "pre-commit\npre-commit\ntarget\ntarget\n",
		},
		"symbolic link": {script: "#!/bin/sh\necho theirs\n", mode: 0o755, link: true, theirs: "theirs\n"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, bin := t.TempDir(), t.TempDir()
			hook := precommit.Find(dir, dir).Home
			switch {
			case c.link:
				write(t, filepath.Join(dir, "target"), c.script, c.mode)
				if err := os.Symlink("target", hook.Path); err != nil {
					t.Fatal(err)
				}
			case c.script != "":
				write(t, hook.Path, c.script, c.mode)
			}
			write(t, filepath.Join(bin, "td"), "#!/bin/sh\necho ours\n", 0o755)
			before := listing(t, dir)

			twice(t, hook.Install)
			run := exec.CommandContext(t.Context(), "sh", "-c", `"$0"`, hook.Path)
			run.Env = []string{"PATH=" + bin + ":/usr/bin:/bin"}
			if got, err := run.CombinedOutput(); string(got) != "ours\n"+c.theirs || err != nil {
				t.Errorf("the hook printed %q, %v", got, err)
			}

			if left, _ := filepath.Glob(dir + ".*"); len(left) > 0 {
				t.Errorf("the hook left %v behind", left)
			}

			twice(t, hook.Uninstall)
			if after := listing(t, dir); after != before {
				t.Errorf("before:\n%safter:\n%s", before, after)
			}
		})
	}
}

func TestUninstallKeepsLinesAddedSince(t *testing.T) {
	hook := precommit.Script{Path: filepath.Join(t.TempDir(), "pre-commit")}
	twice(t, hook.Install)
	script, _ := os.ReadFile(hook.Path)
	write(t, hook.Path, string(script)+"make lint\n", 0o755)
	twice(t, hook.Uninstall)
	if got, _ := os.ReadFile(hook.Path); string(got) != "#!/bin/sh\n# Created by td guard --install.\nmake lint\n" {
		t.Errorf("got %q", got)
	}
}

func TestInstallNeverOverwritesAKeptHook(t *testing.T) {
	dir := t.TempDir()
	hook := precommit.Find(dir, dir).Home
	write(t, hook.Path, "#!/usr/bin/python\n# new\n", 0o755)
	write(t, hook.Path+".before-tandem", "#!/usr/bin/python\n# old\n", 0o755)
	before := listing(t, dir)
	if _, err := hook.Install(); err == nil || listing(t, dir) != before {
		t.Errorf("got %v and:\n%s", err, listing(t, dir))
	}
}

func twice(t *testing.T, step func() (bool, error)) {
	t.Helper()
	for _, want := range []bool{true, false} {
		if changed, err := step(); changed != want || err != nil {
			t.Fatalf("changed = %v, %v; want %v", changed, err, want)
		}
	}
}

func write(t *testing.T, file, content string, mode fs.FileMode) {
	t.Helper()
	if err := os.WriteFile(file, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
}

func listing(t *testing.T, dir string) (all string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		info, _ := entry.Info()
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		all += fmt.Sprintf("%s %s %q\n", entry.Name(), info.Mode(), content)
	}
	return all
}
