//go:build unix

// Package e2e tests the built binary from outside. See README.md.
package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) { tdtest.Main(m) }

func TestScripts(t *testing.T) {
	t.Parallel()
	areas, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			tdtest.RunScripts(t, filepath.Join("testdata", area.Name()))
		})
	}
}
