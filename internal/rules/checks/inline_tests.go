package checks

import (
	"regexp"
	"strings"
	"sync"
)

// rustTest matches #[test], and a library's own form of it, such as #[tokio::test].
var rustTest = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#\[(\w+::)*test\b`) })

// MayHoldTests reports whether a file is no test by its name, but is in a language that keeps tests beside the code.
func MayHoldTests(file string) bool { return strings.HasSuffix(file, ".rs") && !isTest(file) }

// inlineTests returns the end of a source file that holds its tests, or "" if it has none. By convention they are
// in a last module that is marked #[cfg(test)]. An earlier mark may be on an import, with the code still to come.
func inlineTests(source string) string {
	first := rustTest().FindStringIndex(source)
	if first == nil {
		return ""
	}
	if module := strings.LastIndex(source[:first[0]], "#[cfg(test)]"); module >= 0 {
		return source[module:]
	}
	return source[first[0]:]
}
