// Package gittest builds real repositories for tests, untouched by the
// settings of whoever runs them.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Env is an environment in which git has an identity and no other settings.
func Env() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Dir is a directory in which a test runs git.
type Dir struct {
	Path string
	t    testing.TB
}

// Scratch makes an empty directory with a canonical path.
func Scratch(t testing.TB) Dir {
	t.Helper()
	path, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return Dir{Path: path, t: t}
}

// Init makes a repository whose branch main has one commit. It has a parent
// directory of its own, and a space in its name.
func Init(t testing.TB, options ...string) Dir {
	t.Helper()
	scratch := Scratch(t)
	scratch.Git(append([]string{"init", "--initial-branch=main", "my repo"}, options...)...)
	repo := scratch.Sub("my repo")
	repo.Commit("README", "hello\n")
	return repo
}

// Sub is the directory at a path relative to d.
func (d Dir) Sub(path string) Dir { return Dir{Path: filepath.Join(d.Path, path), t: d.t} }

// Git runs git, which must succeed, and returns its trimmed output.
func (d Dir) Git(args ...string) string {
	d.t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(d.t.Context(), "git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = d.Path, Env(), &stderr
	out, err := cmd.Output()
	if err != nil {
		d.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// Write writes an executable file, and the directories above it.
func (d Dir) Write(name, content string) {
	d.t.Helper()
	path := filepath.Join(d.Path, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		d.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o777); err != nil {
		d.t.Fatal(err)
	}
}

// Read returns a file's content.
func (d Dir) Read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.Path, name))
	if err != nil {
		d.t.Fatal(err)
	}
	return string(content)
}

// Commit writes and commits one file, and returns the commit.
func (d Dir) Commit(name, content string) string {
	d.t.Helper()
	d.Write(name, content)
	d.Git("add", "--", name)
	d.Git("commit", "--message", "Change "+name)
	return d.Git("rev-parse", "HEAD")
}

// Worktree adds a worktree beside d, on a new branch of the same name.
func (d Dir) Worktree(name string) Dir {
	d.t.Helper()
	added := d.Sub("../" + name)
	d.Git("worktree", "add", "-b", name, added.Path)
	return added
}
