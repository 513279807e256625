//go:build !linux && !darwin

package netfs

import (
	"path/filepath"
	"strings"
)

// Kind names the network file system that holds path. On these systems only a path such as
// \\server\share is recognised, so it is empty for a mapped drive as well as for a local one.
func Kind(path string) (string, error) {
	if strings.HasPrefix(filepath.VolumeName(path), `\\`) {
		return "a network share", nil
	}
	return "", nil
}
