// Package watch reports changes to a file, from the system's file events.
package watch

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// File signals after the file is written, replaced or removed, until ctx ends,
// when the channel is closed. Signals that have not been received yet merge into one.
// The file's directory may be removed and made again, as git clean does to a store.
func File(ctx context.Context, file string) (<-chan struct{}, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch %s: %w", file, err)
	}
	file = filepath.Clean(file)
	dir := filepath.Dir(file)
	for _, watched := range []string{filepath.Dir(dir), dir} {
		if err := watcher.Add(watched); err != nil {
			_ = watcher.Close()
			return nil, fmt.Errorf("watch %s: %w", watched, err)
		}
	}
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		defer func() { _ = watcher.Close() }()
		for awaitChange(ctx, watcher, file) {
			select {
			case changes <- struct{}{}:
			default:
			}
		}
	}()
	return changes, nil
}

// awaitChange returns true when the file may have changed, and false when ctx ends.
func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, file string) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-watcher.Errors: //nolint:errcheck // every error has the same remedy
			// Events were dropped, and one of them may have been the file's.
			return true
		case event := <-watcher.Events:
			if event.Name == filepath.Dir(file) && event.Has(fsnotify.Create) {
				// The directory is back, and needs a new watch. That fails only if it has gone
				// again, and then its next return is seen in the same way.
				_ = watcher.Add(event.Name)
				return true
			}
			if event.Name == file && event.Op != fsnotify.Chmod {
				return true
			}
		}
	}
}
