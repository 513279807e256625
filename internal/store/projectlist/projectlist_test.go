package projectlist

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

func TestList(t *testing.T) {
	env := map[string]string{"HOME": t.TempDir(), "XDG_STATE_HOME": "not/absolute"}
	list, err := Open(func(name string) string { return env[name] })
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{"/b", "/a\nпроект", "/b", "/gone"} {
		if err := list.Add(root); err != nil {
			t.Fatal(err)
		}
	}
	stray := filepath.Join(env["HOME"], ".local", "state", "tandem", "projects", ".DS_Store")
	if err := os.WriteFile(stray, []byte("/stray"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{true, false} {
		if removed, err := list.Remove("/gone"); err != nil || removed != want {
			t.Errorf("Remove gave %v, %v; want %v", removed, err, want)
		}
	}
	if roots, err := list.Roots(); err != nil || !slices.Equal(roots, []string{"/a\nпроект", "/b"}) {
		t.Errorf("Roots gave %q, %v", roots, err)
	}
}

func TestNoHome(t *testing.T) {
	if _, err := Open(func(string) string { return "" }); !fault.Is(err, fault.NotFound) {
		t.Errorf("got %v, want not_found", err)
	}
}
