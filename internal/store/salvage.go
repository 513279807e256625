package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/text"
)

// Salvaged says how a damaged log was mended.
type Salvaged struct {
	// Original is where the damaged log now is, byte for byte.
	Original string
	// Kept counts the transactions of the new log.
	Kept int64
	Lost []Loss
}

// Loss is something that is not in the new log.
type Loss struct {
	// Line is its line in the original or, for what is not there, the next line.
	Line int
	What string
}

// numbered is an intact transaction and the line it is on.
type numbered struct {
	Record
	line int
}

// Salvage replaces the log by one with every intact transaction, less the changes
// to records that were made in a lost one. If it is killed, the log is as it was
// or wholly mended.
func (s *Store) Salvage(ctx context.Context) (salvaged Salvaged, err error) {
	err = s.exclusive(ctx, func(log *logFile) error {
		damaged, err := log.readAll()
		if err != nil {
			return s.ioError(err)
		}
		intact, err := salvaged.readIntact(log, damaged.data)
		if err != nil {
			return err
		}
		mended, err := salvaged.replay(s.begin(log), intact)
		if err != nil {
			return err
		}
		slices.SortStableFunc(salvaged.Lost, func(a, b Loss) int { return a.Line - b.Line })

		link, err := s.separateLink(damaged)
		if err != nil {
			return s.ioError(err)
		}
		switch {
		case link == nil:
		case link.damaged():
			_, err = s.setAside(kindDiverged, link.data, link.info)
		default:
			mended, err = s.preferLink(link, damaged, &salvaged)
		}
		if err != nil {
			return s.ioError(err)
		}
		salvaged.Original = filepath.Join(s.Dir, asideName(kindDamaged))
		if err := replaceFile(salvaged.Original, damaged.data, damaged.info); err != nil {
			return s.ioError(err)
		}
		if err := s.replaceLog(log, mended); err != nil {
			return s.ioError(err)
		}
		if err := os.RemoveAll(s.indexDir()); err != nil {
			return s.ioError(err)
		}
		return s.reindex()
	})
	return salvaged, err
}

// separateLink reads the link, if it is another file than the log and has anything that the log lacks.
func (s *Store) separateLink(log *logCopy) (*logCopy, error) {
	link, err := readCopy(s.linkPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if os.SameFile(link.info, log.info) || bytes.HasPrefix(log.data, link.data) {
		return nil, nil
	}
	return link, nil
}

// preferLink is for a damaged file that was put in the log's place, by an editor or by a merge. The link was spared, so
// it becomes the log, and whatever only the damaged file has is set aside to be joined.
func (s *Store) preferLink(link, damaged *logCopy, salvaged *Salvaged) ([]byte, error) {
	if err := damaged.learnRedactions(link); err != nil {
		return nil, err
	}
	if len(link.lacking(damaged)) > 0 {
		if _, err := s.setAside(kindDiverged, damaged.data, damaged.info); err != nil {
			return nil, err
		}
	}
	*salvaged = Salvaged{Kept: int64(len(link.records))}
	return link.data, nil
}

func untrusted(piece []byte) string {
	return fmt.Sprintf("%s that cannot be trusted: %q", text.Count(len(piece), "byte"), text.Clip(string(piece), 160))
}

func (r *Salvaged) lose(line int, format string, args ...any) {
	r.Lost = append(r.Lost, Loss{line, fmt.Sprintf(format, args...)})
}

// readIntact finds every transaction whose checksum holds, even on a line that
// damage has run together with another, and sorts them.
func (r *Salvaged) readIntact(log *logFile, data []byte) ([]numbered, error) {
	var intact []numbered
	number := 0
	for line := range bytes.Lines(data) {
		number++
		for rest := trimLine(line); len(rest) > 0; {
			var piece []byte
			piece, rest = cutRecord(rest)
			switch record, err := parseRecord(piece); {
			case errors.Is(err, errNewerFormat):
				return nil, log.lineError(int64(number), err)
			case err != nil:
				r.lose(number, "%s", untrusted(piece))
			default:
				intact = append(intact, numbered{record, number})
			}
		}
	}
	slices.SortStableFunc(intact, func(a, b numbered) int { return cmp.Compare(a.Seq, b.Seq) })
	return intact, nil
}

// cutRecord cuts at the first place where a record ends or the next one starts.
// Neither mark can occur in a JSON string, where quotes are escaped.
func cutRecord(line []byte) (piece, rest []byte) {
	end := len(line)
	if at := bytes.Index(line, []byte(`],"crc":"`)); at >= 0 {
		end = min(end, at+len(`],"crc":"00000000"}`))
	}
	if at := bytes.Index(line[1:end], []byte(`{"v":`)); at >= 0 {
		end = 1 + at
	}
	return line[:end], line[end:]
}

// replay applies what can be applied, and returns that as a log, numbered anew.
func (r *Salvaged) replay(tx *Tx, intact []numbered) ([]byte, error) {
	defer tx.index.close()
	var mended []byte
	var previous int64
	for _, t := range intact {
		if t.Seq == previous {
			r.lose(t.line, "a second transaction %d (%s)", t.Seq, t.describe())
			continue
		}
		if t.Seq == previous+2 {
			r.lose(t.line, "transaction %d, which belongs before this line", previous+1)
		} else if t.Seq > previous+2 {
			r.lose(t.line, "transactions %d to %d, which belong before this line", previous+1, t.Seq-1)
		}
		previous = t.Seq
		kept := t.Record
		kept.Seq, kept.Changes = r.Kept+1, nil
		for _, change := range t.Changes {
			switch err := tx.replay(Record{Changes: []Change{change}}); {
			case errors.Is(err, errNewerFormat), errors.Is(err, errStaleIndex):
				return nil, tx.log.lineError(int64(t.line), err)
			case err != nil:
				r.lose(t.line, "a change in transaction %d (%s): %v", t.Seq, t.describe(), err)
			default:
				kept.Changes = append(kept.Changes, change)
			}
		}
		if len(kept.Changes) > 0 {
			line, err := kept.line()
			if err != nil {
				return nil, err
			}
			mended = append(mended, line...)
			r.Kept++
		}
	}
	return mended, nil
}

func (t numbered) describe() string {
	return fmt.Sprintf("%s by %s at %s", t.Command, t.Session, t.At.Format(time.RFC3339))
}
