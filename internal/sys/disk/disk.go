// Package disk answers small questions about files and the disk that they are on.
package disk

import (
	"os"
	"path/filepath"
	"strings"
)

// Exists reports whether path leads to a file or directory. A symbolic link that leads nowhere does not.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Occupied reports whether anything has the name path, even a symbolic link that leads nowhere.
func Occupied(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// SameFile reports whether two paths lead to one file, through links or by a difference of letter case.
func SameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// IsUnder reports whether path is below dir, going by the names alone. Both must be clean.
func IsUnder(path, dir string) bool { return strings.HasPrefix(path, dir+string(filepath.Separator)) }
