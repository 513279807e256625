//go:build unix

package monitor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

// seeded is a project of "Issue 0" and onwards, of which the first few are open.
func seeded(tb testing.TB, issues, open int) tdtest.Shell {
	var export strings.Builder
	for n := range issues {
		status := "open"
		if n >= open {
			status = "closed"
		}
		fmt.Fprintf(&export, `{"id":"bd-%d","title":"Issue %[1]d of the seed","description":%q,"status":%q,"priority":2,"issue_type":"task","created_at":%q}`+"\n",
			n, strings.Repeat("A sentence of the description. ", 6), status, time.Unix(1_700_000_000+int64(n), 0).UTC().Format(time.RFC3339))
	}
	repo := tdtest.NewRepo(tb)
	repo.Write("../issues.jsonl", export.String())
	repo.TD("import", "../issues.jsonl")
	return repo
}

// BenchmarkFirstFrame is the time from starting td until the board is on an 80×24
// screen, beside that until td version has printed on one.
func BenchmarkFirstFrame(b *testing.B) {
	for _, size := range [][2]int{{100, 100}, {10_000, 1000}, {10_000, 10_000}} {
		b.Run(fmt.Sprintf("%d issues %d open", size[0], size[1]), func(b *testing.B) {
			repo := seeded(b, size[0], size[1])
			until := func(text string, args ...string) time.Duration {
				screen := repo.Open(tdtest.Terminal{Width: 80, Height: 24}, args...)
				defer screen.Close()
				screen.Shows(text)
				return time.Since(screen.Started)
			}
			var frame, version time.Duration
			for b.Loop() {
				frame += until("Issue 0 ", "monitor")
				version += until("td", "version")
			}
			b.ReportMetric(float64(frame)/float64(b.N), "ns/op")
			b.ReportMetric(float64(frame)/float64(version), "×version")
		})
	}
}
