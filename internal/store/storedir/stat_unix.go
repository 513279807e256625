//go:build unix

package storedir

import (
	"io/fs"
	"syscall"
)

// NameCount is how many hard links a file has.
func NameCount(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Nlink) //nolint:unconvert // it is narrower on macOS and arm64
	}
	return 1
}
