// Package logtest holds the tests that every implementation of [log.Log] must pass.
package logtest

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
)

// Run tests the logs that newLog makes. Each must be empty, and safe to use from several goroutines, which stand for
// several processes or machines.
func Run(t *testing.T, newLog func(*testing.T) log.Log) {
	for name, test := range map[string]func(*testing.T, log.Log){
		"Since reads what follows a position":    sinceReadsWhatFollows,
		"Since stops at an error":                sinceStopsAtAnError,
		"Before reads backwards":                 beforeReadsBackwards,
		"Append after an old position conflicts": appendAfterAnOldPosition,
		"a long transaction is several records":  longTransaction,
		"a failed transaction leaves nothing":    failedTransaction,
		"racing writers lose nothing":            racingWritersLoseNothing,
		"Watch signals each append":              watchSignalsEachAppend,
	} {
		t.Run(name, func(t *testing.T) { test(t, newLog(t)) })
	}
}

// Record returns a transaction of one record, which makes one note with some text.
func Record(seq int64, text string) log.Record {
	note, _ := log.Marshal(map[string]string{"content": text})
	return log.Record{
		Version: log.FormatVersion, Seq: seq, ID: log.NewTransactionID(), Commit: true,
		At: time.Unix(1e9+seq, 123456789).UTC(), Session: "ses_1", Command: "note", Source: "cli",
		Changes: []log.Change{{Table: log.NoteTable, Key: fmt.Sprint("nt-", seq), Set: note}},
	}
}

// Note is [Record], ready to be appended.
func Note(seq int64, text string) iter.Seq2[log.Record, error] {
	return log.Split(Record(seq, text), nil)
}

// Long returns a transaction that takes so many records, each with one note.
func Long(seq int64, records int) iter.Seq2[log.Record, error] {
	filling := strings.Repeat("long ", 8000)
	whole := Record(seq, filling)
	for n := range int64(records - 1) {
		whole.Changes = append(whole.Changes, Record(seq+n+1, filling).Changes...)
	}
	return log.Split(whole, nil)
}

// fill appends three records, one of them long and one with awkward text. Positions[n] is the position after n records.
func fill(t *testing.T, l log.Log) (records []log.Record, positions []log.Position) {
	t.Helper()
	_, end := read(t, l, log.Position{})
	positions = append(positions, end)
	for _, text := range []string{"first", strings.Repeat("long ", 40_000), "two\nlines, \"quoted\" <é>"} {
		record := Record(end.Seq+1, text)
		var err error
		end, err = l.Append(end, log.Split(record, nil))
		if err != nil || end.Seq != record.Seq {
			t.Fatalf("appending record %d gave position %d and %v", record.Seq, end.Seq, err)
		}
		records = append(records, record)
		positions = append(positions, end)
	}
	return records, positions
}

func read(t *testing.T, l log.Log, from log.Position) (records []log.Record, end log.Position) {
	t.Helper()
	end, err := l.Since(from, func(record log.Record) error {
		records = append(records, record)
		return nil
	})
	if err != nil {
		t.Errorf("reading since %d: %v", from.Seq, err)
	}
	return records, end
}

func same(a, b []log.Record) bool {
	return slices.EqualFunc(a, b, func(a, b log.Record) bool { return reflect.DeepEqual(a, b) })
}

func sinceReadsWhatFollows(t *testing.T, l log.Log) {
	records, positions := fill(t, l)
	for n, from := range positions {
		got, end := read(t, l, from)
		if !same(got, records[n:]) || end.Seq != 3 {
			t.Errorf("since %d: got %d records up to %d, want the last %d as written", n, len(got), end.Seq, 3-n)
		}
	}
}

func sinceStopsAtAnError(t *testing.T, l log.Log) {
	fill(t, l)
	cause := errors.New("it cannot be applied")
	failWith := func(failure error) error {
		_, err := l.Since(log.Position{}, func(record log.Record) error {
			if record.Seq > 1 {
				t.Errorf("record %d was read after the error", record.Seq)
			}
			return failure
		})
		return err
	}
	if err := failWith(cause); !errors.Is(err, cause) || fault.Is(err, fault.DamagedLog) {
		t.Errorf("the reader's own error came back as %v", err)
	}
	if err := failWith(log.Unfit(cause)); !errors.Is(err, cause) || !fault.Is(err, fault.DamagedLog) {
		t.Errorf("an unfit record gave %v, want a damaged log", err)
	}
	if err := failWith(log.Unfit(log.ErrNewerFormat)); !fault.Is(err, fault.UpgradeRequired) {
		t.Errorf("a record from a newer td gave %v, want an upgrade", err)
	}
}

func beforeReadsBackwards(t *testing.T, l log.Log) {
	records, positions := fill(t, l)
	for n, end := range positions {
		var got []log.Record
		for record, err := range l.Before(end) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, record)
		}
		slices.Reverse(got)
		if !same(got, records[:n]) {
			t.Errorf("before %d: got %d records, want the first %d, newest first", n, len(got), n)
		}
	}
}

func appendAfterAnOldPosition(t *testing.T, l log.Log) {
	records, positions := fill(t, l)
	for _, old := range positions[:3] {
		_, err := l.Append(old, Note(old.Seq+1, "too late"))
		if !errors.Is(err, log.ErrConflict) {
			t.Errorf("appending after %d gave %v, want a conflict", old.Seq, err)
		}
	}
	got, end := read(t, l, log.Position{})
	if !same(got, records) {
		t.Errorf("the refused appends changed the log, which has %d records", len(got))
	}
	if _, err := l.Append(end, Note(4, "in time")); err != nil {
		t.Errorf("appending after reading again: %v", err)
	}
}

func longTransaction(t *testing.T, l log.Log) {
	_, positions := fill(t, l)
	end, err := l.Append(positions[3], Long(4, 3))
	if err != nil || end.Seq != 6 {
		t.Fatalf("appending gave position %d and %v, want 6", end.Seq, err)
	}
	records, _ := read(t, l, positions[3])
	if len(records) != 3 {
		t.Fatalf("read %d records, want 3", len(records))
	}
	for n, r := range records {
		inPlace := r.Seq == int64(4+n) && r.Part == int64(n) && r.Ends() == (n == 2)
		if !inPlace || r.ID != records[0].ID || len(r.Changes) != 1 {
			t.Errorf("record %d has seq %d, part %d, commit %v and id %s", n, r.Seq, r.Part, r.Commit, r.ID)
		}
	}
}

func failedTransaction(t *testing.T, l log.Log) {
	records, positions := fill(t, l)
	cause := errors.New("the import was interrupted")
	_, err := l.Append(positions[3], func(yield func(log.Record, error) bool) {
		for record, err := range Long(4, 3) {
			if record.Ends() {
				err = cause
			}
			if !yield(record, err) {
				return
			}
		}
	})
	if !errors.Is(err, cause) {
		t.Errorf("appending gave %v, want the writer's own error", err)
	}
	got, end := read(t, l, log.Position{})
	if !same(got, records) {
		t.Errorf("the log has %d records, want the 3 from before", len(got))
	}
	if _, err := l.Append(end, Note(4, "afterwards")); err != nil {
		t.Errorf("appending afterwards: %v", err)
	}
}

func racingWritersLoseNothing(t *testing.T, l log.Log) {
	const writers, each = 4, 5
	var all sync.WaitGroup
	for w := range writers {
		all.Go(func() {
			var end log.Position
			for written := 0; written < each && !t.Failed(); {
				_, end = read(t, l, end)
				_, err := l.Append(end, Note(end.Seq+1, fmt.Sprint(w, " ", written)))
				if err == nil {
					written++
				} else if !errors.Is(err, log.ErrConflict) {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	records, _ := read(t, l, log.Position{})
	texts := map[string]bool{}
	for _, record := range records {
		texts[string(record.Changes[0].Set)] = true
	}
	if len(records) != writers*each || len(texts) != len(records) {
		t.Errorf("%d appends left %d records, with %d different texts", writers*each, len(records), len(texts))
	}
}

// watchSignalsEachAppend has no deadline of its own: a signal that never comes ends in go test's timeout.
func watchSignalsEachAppend(t *testing.T, l log.Log) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	changes, err := l.Watch(ctx)
	if err != nil {
		t.Fatal(err)
	}
	_, end := read(t, l, log.Position{})
	for range 2 {
		end, err = l.Append(end, Note(end.Seq+1, "news"))
		if err != nil {
			t.Fatal(err)
		}
		if _, open := <-changes; !open {
			t.Fatal("the watch ended by itself")
		}
	}
	stop()
	for open := true; open; {
		_, open = <-changes
	}
}
