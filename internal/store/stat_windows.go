package store

import "io/fs"

// nameCount is always 1, since a FileInfo on Windows does not count hard links.
func nameCount(fs.FileInfo) uint64 { return 1 }

// giveOwner does nothing, since a new file on Windows takes its permissions from its directory.
func giveOwner(string, fs.FileInfo) {}
