//go:build unix

package store

import (
	"io/fs"
	"os"
	"syscall"
)

// nameCount is how many hard links a file has.
func nameCount(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return uint64(stat.Nlink) //nolint:unconvert // it is narrower on macOS and arm64
	}
	return 1
}

// giveOwner gives a file the owner and group of like, as far as the caller may: only root can give a file away, but
// any member of a group can give it to that group.
func giveOwner(path string, like fs.FileInfo) {
	stat, ok := like.Sys().(*syscall.Stat_t)
	if ok && os.Lchown(path, int(stat.Uid), int(stat.Gid)) != nil {
		_ = os.Lchown(path, -1, int(stat.Gid))
	}
}
