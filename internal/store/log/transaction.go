package log

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
)

// TransactionID tells a transaction from every other, on any machine. A writer that does not know whether its append
// arrived looks for the id in the log.
type TransactionID string

// NewTransactionID draws 128 random bits.
func NewTransactionID() TransactionID {
	var bits [16]byte
	_, _ = rand.Read(bits[:]) // it never fails
	return TransactionID(hex.EncodeToString(bits[:]))
}

// lineTarget is how many bytes of changes fit on a line. A larger change has a line to itself.
const lineTarget = 64 << 10

// Split turns a transaction into its lines, numbered from head.Seq. Its changes are head's own and then those of more,
// which may be nil. Only one line's changes are held at a time.
func Split(head Record, more iter.Seq2[Change, error]) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		line := head
		line.Version, line.Part, line.Commit, line.Changes = FormatVersion, 0, false, []Change{}
		if line.ID == "" {
			line.ID = NewTransactionID() // a salvage or a join is writing a transaction of format 1 anew
		}
		size := 0
		for change, err := range concat(head.Changes, more) {
			if err != nil {
				yield(Record{}, err)
				return
			}
			full := size > 0 && size+change.size() > lineTarget
			if full {
				if !yield(line, nil) {
					return
				}
				line.Seq++
				line.Part++
				line.Changes = make([]Change, 0, len(line.Changes))
				size = 0
			}
			line.Changes = append(line.Changes, change)
			size += change.size()
		}
		line.Commit = true
		yield(line, nil)
	}
}

func concat(first []Change, more iter.Seq2[Change, error]) iter.Seq2[Change, error] {
	return func(yield func(Change, error) bool) {
		for _, change := range first {
			if !yield(change, nil) {
				return
			}
		}
		if more != nil {
			more(yield)
		}
	}
}

// order checks that each line is the one that must come next.
type order struct {
	// seq is the number of the last line.
	seq int64
	// part and id are what the next line must have if the last one left its transaction open. Otherwise part is 0.
	part int64
	id   TransactionID
}

// open reports whether the lines so far end in the middle of a transaction.
func (o *order) open() bool { return o.part > 0 }

// next takes in a line, or says why it cannot stand here.
func (o *order) next(line Record) error {
	switch {
	case line.Seq != o.seq+1:
		return fmt.Errorf("it is record %d where %d should be", line.Seq, o.seq+1)
	case o.open() && line.ID != o.id:
		return errors.New("the transaction before it has no commit mark")
	case line.Part != o.part:
		return fmt.Errorf("it is part %d of its transaction where %d should be", line.Part, o.part)
	}
	*o = order{seq: line.Seq, part: line.Part + 1, id: line.ID}
	if line.Ends() {
		o.part = 0
	}
	return nil
}

// unfinishedFrom returns the Seq of the first line of a transaction that a log ends in the middle of, or 0 if there is
// none. The last line tells, so a reader need not scan an import that is under way or was killed. What lies between
// does not matter: a power cut may leave holes in lines that were never synced.
func unfinishedFrom(log io.ReaderAt, size int64) int64 {
	for line, err := range linesBefore(log, size) {
		if err != nil {
			return 0
		}
		record, err := Parse(line)
		if isTorn(line, err) {
			continue
		}
		if err != nil || record.Ends() {
			return 0
		}
		return record.Seq - record.Part
	}
	return 0
}

// Transaction is a transaction with all of its changes, for work on a [Copy]. Its Seq is that of its first line.
type Transaction struct {
	Record
	// Number is the line of the file on which it starts.
	Number int
	// lastSeq is the Seq of its last line.
	lastSeq int64
}

// lineAt is the part of a transaction that is on one line of a file.
func lineAt(number int, line Record) Transaction { return Transaction{line, number, line.Seq} }

// assemble joins the lines of each transaction. Those that never got their commit mark are returned apart. One whose
// last lines are lost did get it, if the log went on after the gap.
func assemble(lines []Transaction) (committed, unfinished []Transaction) {
	for len(lines) > 0 {
		whole := lines[0]
		whole.Changes = slices.Clip(whole.Changes)
		lines = lines[1:]
		for len(lines) > 0 && !whole.Ends() && lines[0].ID == whole.ID {
			whole.Changes = append(whole.Changes, lines[0].Changes...)
			whole.Commit, whole.lastSeq = lines[0].Commit, lines[0].Seq
			lines = lines[1:]
		}
		lostItsEnd := len(lines) > 0 && lines[0].Seq-lines[0].Part > whole.lastSeq+1
		if whole.Ends() || lostItsEnd {
			committed = append(committed, whole)
		} else {
			unfinished = append(unfinished, whole)
		}
	}
	return committed, unfinished
}

// rewriting is a log that is being put together in memory.
type rewriting struct {
	data []byte
	// seq is the number of its last line.
	seq int64
}

// add appends a transaction under the next numbers. The last line so far may lack its newline.
func (w *rewriting) add(whole Record) error {
	if len(w.data) > 0 && !endsLine(w.data) {
		w.data = append(w.data, '\n')
	}
	whole.Seq = w.seq + 1
	for line, err := range encoded(Split(whole, nil)) {
		if err != nil {
			return err
		}
		w.data = append(w.data, line...)
		w.seq++
	}
	return nil
}

func encoded(lines iter.Seq2[Record, error]) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for line, err := range lines {
			var data []byte
			if err == nil {
				data, err = line.Encode()
			}
			if !yield(data, err) {
				return
			}
		}
	}
}
