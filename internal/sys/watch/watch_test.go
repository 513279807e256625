package watch_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sys/watch"
)

func TestFileIsFollowedThroughTheLossOfItsDirectory(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	file := filepath.Join(dir, "log")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(os.Mkdir(dir, 0o700))
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	changes, err := watch.File(ctx, file)
	must(err)
	signalled := func(after string, err error) {
		t.Helper()
		must(err)
		if _, open := <-changes; !open {
			t.Fatalf("no signal after %s", after)
		}
		for quiet := false; !quiet; {
			select {
			case <-changes:
			case <-time.After(50 * time.Millisecond):
				quiet = true
			}
		}
	}

	signalled("a write", os.WriteFile(file, []byte("one"), 0o600))
	signalled("the removal", os.RemoveAll(dir))
	signalled("the directory's return", os.Mkdir(dir, 0o700))
	signalled("a write in the new directory", os.WriteFile(file, []byte("two"), 0o600))

	stop()
	for range changes {
		t.Log("a late signal; the channel must still close")
	}
}
