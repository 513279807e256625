//go:build unix

package git

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestASandboxsPlaceholdersAreToldFromWork(t *testing.T) {
	root := t.TempDir()
	err := errors.Join(
		syscall.Mkfifo(filepath.Join(root, "pipe"), 0o600),
		os.WriteFile(filepath.Join(root, "mount-point"), nil, 0o444),
		os.WriteFile(filepath.Join(root, "__init__.py"), nil, 0o644),
		os.WriteFile(filepath.Join(root, "read-only"), []byte("work"), 0o444),
		os.Symlink(os.DevNull, filepath.Join(root, "link")),
	)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		root, status, path string
		want               bool
	}{
		{"/dev", "??", "null", true},
		{"/dev", " M", "null", true},
		{"/dev", "M ", "null", false},
		{root, "??", "pipe", true},
		{root, "??", "mount-point", true},
		{root, " M", "mount-point", false},
		{root, "??", "__init__.py", false},
		{root, "??", "read-only", false},
		{root, "??", "link", false},
		{root, " D", "deleted", false},
	} {
		if got := isPlaceholder(c.root, c.status, c.path); got != c.want {
			t.Errorf("%q %s: got %v", c.status, c.path, got)
		}
	}
}
