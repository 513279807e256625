package log

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Salvaged says how a damaged log was mended.
type Salvaged struct {
	// Original is where the damaged log now is, byte for byte.
	Original string
	// Kept counts the transactions of the new log.
	Kept int64
	Lost []Loss
}

// SalvagePlan is a mended log, in memory.
type SalvagePlan struct {
	Salvaged
	damaged *Copy
	mended  rewriting
}

// PlanSalvage works out a log with every intact transaction, and changes nothing. It tries each change on apply, which
// starts from an empty state, and leaves out those that are [Unfit], such as an entry on an issue that was made in a
// lost line. Of a long transaction that was committed, it keeps the lines that are intact.
func (f *File) PlanSalvage(apply func(Change) error) (*SalvagePlan, error) {
	damaged, err := readWhole(f.file)
	if err != nil {
		return nil, f.home.Explain(err)
	}
	s := &SalvagePlan{damaged: damaged, mended: rewriting{data: make([]byte, 0, len(damaged.data))}}
	return s, s.keepIntact(apply)
}

// Salvage carries out a plan: it replaces the log, closes the file and removes the index. If it is killed, the log is
// as it was or wholly mended. The lock must have been held since the plan was made.
func (f *File) Salvage(s *SalvagePlan) (Salvaged, error) {
	h, damaged := f.home, s.damaged
	if err := s.preferSoundCopy(h, damaged); err != nil {
		return Salvaged{}, h.Explain(err)
	}
	s.Original = filepath.Join(h.Dir, asideName(kindDamaged))
	if err := replaceFile(s.Original, damaged.data, damaged.info); err != nil {
		return Salvaged{}, h.Explain(err)
	}
	if err := f.replace(s.mended.data); err != nil {
		return Salvaged{}, h.Explain(err)
	}
	return s.Salvaged, h.Explain(h.dropIndex())
}

func (s *SalvagePlan) lose(line int, format string, args ...any) {
	s.Lost = append(s.Lost, Loss{line, fmt.Sprintf(format, args...)})
}

// keepIntact fills the new log from the bytes of the damaged one.
func (s *SalvagePlan) keepIntact(apply func(Change) error) error {
	intact, err := s.findIntact(s.damaged.data)
	if err != nil {
		return err
	}
	committed, unfinished := assemble(s.withoutRepeats(intact))
	for _, t := range unfinished {
		s.lose(t.Number, "a transaction that has no commit mark (%s)", t.Describe())
	}
	for _, t := range committed {
		if err := s.keep(t, apply); err != nil {
			return err
		}
	}
	slices.SortStableFunc(s.Lost, func(a, b Loss) int { return a.Line - b.Line })
	return nil
}

// withoutRepeats keeps the first line of each number, and notes the numbers that are missing.
func (s *SalvagePlan) withoutRepeats(lines []Transaction) []Transaction {
	var kept []Transaction
	var previous int64
	for _, line := range lines {
		switch {
		case line.Seq == previous:
			s.lose(line.Number, "a second record %d (%s)", line.Seq, line.Describe())
			continue
		case line.Seq == previous+2:
			s.lose(line.Number, "record %d, which belongs before this line", previous+1)
		case line.Seq > previous+2:
			s.lose(line.Number, "records %d to %d, which belong before this line", previous+1, line.Seq-1)
		}
		previous = line.Seq
		kept = append(kept, line)
	}
	return kept
}

// findIntact returns every record whose checksum holds, in order of Seq. It finds them even on a line that damage
// has run together with another.
func (s *SalvagePlan) findIntact(data []byte) ([]Transaction, error) {
	var intact []Transaction
	number := 0
	for line := range bytes.Lines(data) {
		number++
		for rest := trimLine(line); len(rest) > 0; {
			var piece []byte
			piece, rest = cutRecord(rest)
			record, err := Parse(piece)
			switch {
			case errors.Is(err, ErrNewerFormat):
				return nil, LineError(s.damaged.Path, number, err)
			case err != nil:
				s.Lost = append(s.Lost, unreadableAt(number, piece))
			default:
				intact = append(intact, lineAt(number, record))
			}
		}
	}
	slices.SortStableFunc(intact, func(a, b Transaction) int { return cmp.Compare(a.Seq, b.Seq) })
	return intact, nil
}

// cutRecord cuts at the first place where a record ends or the next one starts. Neither mark can occur in a JSON
// string, where quotes are escaped.
func cutRecord(line []byte) (piece, rest []byte) {
	end := len(line)
	if at := bytes.Index(line, []byte(`],"crc":"`)); at >= 0 {
		end = min(end, at+len("]")+checksumLength)
	}
	if at := bytes.Index(line[1:end], []byte(`{"v":`)); at >= 0 {
		end = 1 + at
	}
	return line[:end], line[end:]
}

// keep adds to the new log those changes of a transaction that still fit, under the next numbers.
func (s *SalvagePlan) keep(t Transaction, apply func(Change) error) error {
	kept := t.Record
	kept.Changes = make([]Change, 0, len(t.Changes))
	for _, change := range t.Changes {
		err := apply(change)
		switch {
		case err == nil:
			kept.Changes = append(kept.Changes, change)
		case errors.Is(err, ErrNewerFormat):
			return LineError(s.damaged.Path, t.Number, err)
		case isUnfit(err):
			s.lose(t.Number, "a change in transaction %d (%s): %v", t.Seq, t.Describe(), err)
		default:
			return err
		}
	}
	if len(kept.Changes) == 0 {
		return nil
	}
	s.Kept++
	return s.mended.add(kept)
}

// preferSoundCopy looks for a copy that escaped the damage: the mirror, or the link if an editor or a merge put another
// file in the log's place. That copy becomes the new log, and whatever only the damaged file has is set aside to
// be joined.
func (s *SalvagePlan) preferSoundCopy(h *Home, damaged *Copy) error {
	others, err := h.copiesBeyond(damaged)
	if err != nil || len(others) == 0 {
		return err
	}
	var sound *Copy
	for i, fate := range fatesOf(others) {
		c := others[i]
		if fate == carriedOn && !c.damaged() {
			sound = c
		} else if fate != superseded {
			if _, err := h.setAside(kindDiverged, c.data, c.info); err != nil {
				return err
			}
		}
	}
	if sound == nil {
		return nil
	}
	if err := damaged.learnRedactions(sound); err != nil {
		return err
	}
	if len(sound.Lacking(damaged)) > 0 {
		if _, err := h.setAside(kindDiverged, damaged.data, damaged.info); err != nil {
			return err
		}
	}
	s.Salvaged = Salvaged{Kept: int64(len(sound.Transactions))}
	s.mended.data = sound.data
	return nil
}

// copiesBeyond reads the link and the mirror, and returns those that are more than the start of a damaged log.
func (h *Home) copiesBeyond(damaged *Copy) ([]*Copy, error) {
	var link *Copy
	// Nearly always the link is the damaged file itself, which need not be read a second time.
	if info, err := os.Stat(h.linkPath()); err != nil || !os.SameFile(info, damaged.info) {
		link, err = readCopy(h.linkPath())
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	mirror, err := h.readMirror()
	if err != nil {
		return nil, err
	}
	addsNothing := func(c *Copy) bool { return c == nil || bytes.HasPrefix(damaged.data, c.data) }
	return slices.DeleteFunc([]*Copy{link, mirror}, addsNothing), nil
}
