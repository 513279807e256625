//go:build unix

package atomicfile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/sys/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantFile also checks that no draft is left beside the file.
func wantFile(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(data) != content || info.Mode() != mode {
		t.Errorf("got %q with %v, want %q with %v", data, info.Mode(), content, mode)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the directory has %v", entries)
	}
}

func writing(content string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return errors.Join(err, result)
	}
}

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o027))
	path := filepath.Join(t.TempDir(), "new", "file")

	must(t, atomicfile.Write(path, []byte("exact"), 0o755))
	wantFile(t, path, "exact", 0o755)

	must(t, atomicfile.Rewrite(path, writing("kept", nil)))
	wantFile(t, path, "kept", 0o755)

	must(t, atomicfile.WriteUnsynced(path, []byte("by the umask")))
	wantFile(t, path, "by the umask", 0o640)

	must(t, os.Remove(path))
	must(t, atomicfile.Rewrite(path, writing("new", nil)))
	wantFile(t, path, "new", 0o640)
}

func TestAnUnfinishedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, atomicfile.Write(path, []byte("old"), 0o600))

	if err := atomicfile.Rewrite(path, writing("half", syscall.ENOSPC)); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("got %v", err)
	}
	wantFile(t, path, "old", 0o600)

	draft, err := atomicfile.Prepare(path, []byte("unused"), 0o644)
	must(t, err)
	draft.Discard()
	wantFile(t, path, "old", 0o600)
}

func TestRewriteKeepsTheOwner(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, nil, 0o600))
	const someoneElse = 12345
	if err := os.Chown(path, someoneElse, someoneElse); err != nil {
		t.Skipf("only root can give a file away: %v", err)
	}
	must(t, atomicfile.Rewrite(path, writing("new", nil)))
	var stat syscall.Stat_t
	must(t, syscall.Stat(path, &stat))
	if stat.Uid != someoneElse || stat.Gid != someoneElse {
		t.Errorf("the owner is %d:%d", stat.Uid, stat.Gid)
	}
}

func TestRewriteWritesIntoAPipe(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(path, 0o600))
	reader, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err)
	defer reader.Close()
	must(t, atomicfile.Rewrite(path, writing("through", nil)))
	got, err := io.ReadAll(reader)
	must(t, err)
	if string(got) != "through" {
		t.Errorf("the pipe carried %q", got)
	}
}
