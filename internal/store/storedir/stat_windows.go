package storedir

import "io/fs"

// NameCount is always 1, since a FileInfo on Windows does not count hard links.
func NameCount(fs.FileInfo) uint64 { return 1 }
