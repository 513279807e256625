//go:build !unix

package git

// linkCount is how many names a file has, or 0 if that cannot be told, as on this system.
func linkCount(string) int { return 0 }
