//go:build unix

package git

import "syscall"

// inodeOf returns a file's inode number and how many names it has, or zeros if that cannot be told.
func inodeOf(path string) (number uint64, links int) {
	var stat syscall.Stat_t
	if err := syscall.Stat(path, &stat); err != nil {
		return 0, 0
	}
	return stat.Ino, int(stat.Nlink)
}
