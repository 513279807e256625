package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
)

// ErrIndexDiffers is Verify's answer for an index that Rebuild would mend.
var ErrIndexDiffers = errors.New("the index differs from a replay of the log")

// Verify checks every line of the log, and that the index equals a replay of it.
// An index that is only behind the log is not at fault. Like any read it settles the copies of the log, and it
// changes nothing else.
func (s *Store) Verify(ctx context.Context) error {
	unlock, err := s.lock(ctx)
	if err == nil {
		defer unlock()
	} else if ctx.Err() != nil {
		return err
	}
	log, err := s.openToView(err == nil)
	if err != nil {
		return err
	}
	defer log.close()
	replayed, indexed := s.begin(log), s.begin(log)
	defer indexed.index.close()
	if err := replayed.replayLog(); err != nil {
		return err
	}
	if indexed.index.readHead(); indexed.index.err != nil || !log.startsWith(indexed.index.head.Position) || indexed.replayLog() != nil {
		return fmt.Errorf("%w: its head is missing, damaged or from another log", ErrIndexDiffers)
	}
	for f := range fileCount {
		var same bool
		if f == textFile {
			same = bytes.Equal(replayed.index.liveText(), indexed.index.liveText())
		} else {
			same = maps.Equal(maps.Collect(replayed.index.scan(f, "")), maps.Collect(indexed.index.scan(f, "")))
		}
		if indexed.index.unload(f); !same || indexed.index.err != nil {
			return fmt.Errorf("%w: in %s", ErrIndexDiffers, f.name())
		}
	}
	return nil
}
