package run

import (
	"os"
	"strings"
)

// upstreamsPath names a file with a line for each issue that waits to land, which says where its base's upstream
// was when it was last searched for that work. If it is lost, the upstream is searched once more.
func (f *Files) upstreamsPath() string { return f.RunPath("upstreams-searched") }

// UpstreamSearches returns the lines that were last passed to MarkUpstreamSearches.
func (f *Files) UpstreamSearches() []string {
	content, _ := os.ReadFile(f.upstreamsPath())
	return strings.Split(string(content), "\n")
}

// MarkUpstreamSearches notes the searches that need not be repeated.
func (f *Files) MarkUpstreamSearches(lines []string) {
	if err := f.write(f.upstreamsPath(), []byte(strings.Join(lines, "\n"))); err != nil {
		f.dirs.Trace("could not note which upstreams were searched", "err", err)
	}
}
