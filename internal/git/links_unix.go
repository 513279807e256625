//go:build unix

package git

import "syscall"

// linkCount is how many names a file has, or 0 if that cannot be told.
func linkCount(path string) int {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return 0
	}
	return int(stat.Nlink)
}
