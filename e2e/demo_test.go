//go:build unix

package e2e

import (
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// The demo checks itself. It must pass whoever starts it.
func TestDemo(t *testing.T) {
	t.Parallel()
	demo, err := filepath.Abs("demo.sh")
	if err != nil {
		t.Fatal(err)
	}
	shell := tdtest.New(t)
	for _, starter := range []tdtest.Shell{shell.Person(), shell.Agent(tdtest.Claude, "outer")} {
		mustSay(t, starter.Must("sh", demo), "Checked")
	}
}
