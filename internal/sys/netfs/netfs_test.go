//go:build linux || darwin

package netfs_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/sys/netfs"
)

func TestALocalDiskHasNoKindAndAMissingPathFails(t *testing.T) {
	dir := t.TempDir()
	kind, err := netfs.Kind(dir)
	if kind != "" || err != nil {
		t.Errorf("the temporary directory: %q, %v", kind, err)
	}
	if _, err := netfs.Kind(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing path: %v", err)
	}
}
