//go:build unix

package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// GiveOwner gives a file the owner and group of like, as far as the caller may. Only root can give a file away,
// but any member of a group can give it to that group.
func GiveOwner(path string, like fs.FileInfo) {
	stat, ok := like.Sys().(*syscall.Stat_t)
	if !ok {
		return
	}
	if err := os.Lchown(path, int(stat.Uid), int(stat.Gid)); err != nil {
		_ = os.Lchown(path, -1, int(stat.Gid))
	}
}
