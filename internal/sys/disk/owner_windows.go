package disk

import "io/fs"

// GiveOwner does nothing, since a new file on Windows takes its permissions from its directory.
func GiveOwner(string, fs.FileInfo) {}
