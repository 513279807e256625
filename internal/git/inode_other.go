//go:build !unix

package git

// inodeOf returns zeros, which say that nothing can be told on this system.
func inodeOf(string) (number uint64, links int) { return 0, 0 }
