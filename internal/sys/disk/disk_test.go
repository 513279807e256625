//go:build unix

package disk_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/sys/disk"
)

func TestLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(
		os.WriteFile("file", nil, 0o600), os.WriteFile("other", nil, 0o600),
		os.Symlink("file", "link"), os.Symlink("nowhere", "dangling"))
	if err != nil {
		t.Fatal(err)
	}
	type answers struct{ exists, occupied, sameAsFile bool }
	for path, want := range map[string]answers{
		"link":     {exists: true, occupied: true, sameAsFile: true},
		"other":    {exists: true, occupied: true},
		"dangling": {occupied: true},
		"nowhere":  {},
	} {
		got := answers{disk.Exists(path), disk.Occupied(path), disk.SameFile(path, "file")}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestIsUnder(t *testing.T) {
	for path, want := range map[string]bool{"/a/b/c": true, "/a/b": false, "/a/bc": false, "/a": false} {
		if got := disk.IsUnder(path, "/a/b"); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}

func TestRanOutOfSpace(t *testing.T) {
	dir := t.TempDir()
	if !disk.RanOutOfSpace(dir, "cc: write error: No space left on device") {
		t.Error("the system's words were missed")
	}
	if disk.RanOutOfSpace(dir, "FAIL") || disk.RanOutOfSpace(filepath.Join(dir, "gone"), "FAIL") {
		t.Error("an ordinary failure was taken for a full disk")
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
