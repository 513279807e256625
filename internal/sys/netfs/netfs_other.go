//go:build !linux && !darwin

package netfs

import (
	"path/filepath"
	"strings"
)

// Kind names the network file system that holds path. It is empty for a local
// one, and here for any that the path itself does not give away.
func Kind(path string) (string, error) {
	if strings.HasPrefix(filepath.VolumeName(path), `\\`) {
		return "a network share", nil
	}
	return "", nil
}
