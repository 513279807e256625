//go:build unix

package tdtest

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/lockfile"
)

// programs is the directory at the front of every test's PATH.
func programs(tb testing.TB) string {
	tb.Helper()
	if os.Getenv(stageVar) != stageOrphan {
		tb.Fatal("tdtest: this package needs func TestMain(m *testing.M) { tdtest.Main(m) }")
	}
	dir, err := buildOnce()
	check(tb, err)
	return dir
}

// buildOnce builds into bin/test, where the next package or run finds the
// binaries up to date and need not link them again.
var buildOnce = sync.OnceValues(func() (string, error) {
	goMod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	dir := filepath.Join(root, "bin", "test")
	if err := os.MkdirAll(filepath.Join(dir, "actors"), 0o755); err != nil {
		return "", err
	}
	// go test runs several packages at once, and each of them builds here.
	lock, err := lockfile.Take(context.Background(), filepath.Join(dir, "lock"))
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Release() }()

	build := exec.Command("go", "build", "-buildvcs=false", "-o", dir, "./cmd/td", "./internal/tdtest/mock")
	build.Dir = root
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building td: %w\n%s", err, out)
	}
	if _, err := exec.LookPath("git-lfs"); err == nil {
		if err := linkProgram(dir, "git-lfs"); err != nil {
			return "", err
		}
	}
	return dir, errors.Join(nameMocks(dir), linkProgram(dir, "git"), dependOnSources(root))
})

// nameMocks gives the mock program each of its names. They are hard links,
// because some systems name a process after the target of a symbolic one. The
// actors stay off PATH, where td would take them for installed agents.
func nameMocks(dir string) error {
	mock := filepath.Join(dir, "mock")
	names := []string{"run-as", "unprivileged", "sandboxed", filepath.Join("actors", terminal)}
	for _, kind := range Kinds() {
		names = append(names, filepath.Join("actors", string(kind)))
	}
	// Tests make up further names as they run, and those must not stay with an older build.
	madeUp, _ := os.ReadDir(filepath.Join(dir, "actors"))
	for _, entry := range madeUp {
		names = append(names, filepath.Join("actors", entry.Name()))
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if disk.SameFile(mock, path) {
			continue
		}
		if err := errors.Join(os.RemoveAll(path), os.Link(mock, path)); err != nil {
			return err
		}
	}
	return nil
}

// linkProgram puts a program on the tests' PATH without those installed beside it.
func linkProgram(dir, name string) error {
	program, err := exec.LookPath(name)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, name)
	if target, _ := os.Readlink(path); target == program {
		return nil
	}
	return errors.Join(os.RemoveAll(path), os.Symlink(program, path))
}

// dependOnSources looks at every file of the module, which is how go test
// learns that a cached pass is void once td has changed.
func dependOnSources(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch entry.Name() {
		case ".git", ".todos", "bin", "dist", "testdata":
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		_, err = os.Lstat(path)
		return err
	})
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
