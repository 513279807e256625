package disk

import (
	"os"
	"regexp"
)

// RanOutOfSpace reports whether a command that failed in dir met a full disk. Either
// it printed the system's words for that, or dir has no room left for a small file.
func RanOutOfSpace(dir, printed string) bool {
	const words = `(?i)no space left on device|disk quota exceeded|not enough space on the disk`
	if regexp.MustCompile(words).MatchString(printed) {
		return true
	}
	probe, err := os.CreateTemp(dir, "td-space-")
	if err != nil {
		return !os.IsNotExist(err) && !os.IsPermission(err)
	}
	defer func() { _ = os.Remove(probe.Name()) }()
	defer probe.Close()
	_, err = probe.Write(make([]byte, 64<<10))
	return err != nil
}
