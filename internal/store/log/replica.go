package log

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/tidwall/gjson"
)

// In a team, the file is a replica of a log that is kept elsewhere. This file has what only a replica needs.

// Authority is where a replica's log is really kept.
type Authority interface {
	// Add takes a record and its line. If the authority has that line already, this one takes its place.
	Add(record Record, line []byte) error
	// Commit stores what was added, all or nothing.
	Commit() error
}

// WriteThrough has the file send each change to an authority, and make it only once the authority has.
func (f *File) WriteThrough(authority Authority) { f.authority = authority }

// published passes a transaction's lines on. It holds back the commit mark until the authority has committed.
func published(to Authority, records iter.Seq2[Record, error]) iter.Seq2[[]byte, error] {
	publish := func(record Record) ([]byte, error) {
		line, err := record.Encode()
		if err != nil {
			return nil, err
		}
		if err := to.Add(record, line); err != nil {
			return nil, err
		}
		if record.Ends() {
			return line, to.Commit()
		}
		return line, nil
	}
	return func(yield func([]byte, error) bool) {
		for record, err := range records {
			var line []byte
			if err == nil {
				line, err = publish(record)
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

// publishRewrite sends the authority those lines of a rewritten log that the file does not have.
func (f *File) publishRewrite(data []byte) error {
	if f.authority == nil {
		return nil
	}
	old, _, err := readBytes(f.file)
	if err != nil {
		return err
	}
	oldLines := slices.DeleteFunc(slices.Collect(bytes.Lines(old)), isBlank)
	newLines := slices.DeleteFunc(slices.Collect(bytes.Lines(data)), isBlank)
	for i, line := range newLines {
		if i < len(oldLines) && bytes.Equal(line, oldLines[i]) {
			continue
		}
		if err := addLine(f.authority, line); err != nil {
			return err
		}
	}
	return f.authority.Commit()
}

// Publish sends an authority every line up to a position.
func (f *File) Publish(to Authority, end Position) error {
	reader := bufio.NewReaderSize(io.NewSectionReader(f.file, 0, end.Offset), 128<<10)
	for number := 1; ; number++ {
		line, err := reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return f.home.Explain(err)
		}
		if len(line) == 0 {
			return to.Commit()
		}
		if isBlank(line) {
			continue
		}
		err = addLine(to, line)
		if isUnfit(err) {
			return LineError(f.file.Name(), number, err)
		} else if err != nil {
			return err
		}
	}
}

func addLine(to Authority, line []byte) error {
	record, _, err := parseHead(line)
	if err != nil {
		return Unfit(err)
	}
	return to.Add(record, slices.Concat(trimLine(line), []byte("\n")))
}

// Identity tells a record's transaction from every other, even after a redaction. Format 1 has no id to do that.
func (r Record) Identity() string {
	if r.ID != "" {
		return string(r.ID)
	}
	return fmt.Sprintf("%d %s", r.At.UnixNano(), r.Command)
}

// IsRedaction reports whether a line belongs to a redaction, which means that earlier lines have changed.
func IsRedaction(line []byte) bool { return gjson.GetBytes(line, "command").Str == redactCommand }

// ApplyLine is [Log.Since] for one line that is not in a file. Where names its place for the user.
func ApplyLine(where string, seq int64, line []byte, apply func(Record) error) error {
	record, err := Parse(line)
	if err != nil {
		return LineError(where, int(seq), Unfit(err))
	}
	err = apply(record)
	if isUnfit(err) {
		return LineError(where, int(seq), err)
	}
	return err
}

// Refetch replaces the replica by the authority's whole log, closes the file and removes the index. Whatever that log
// has redacted goes from the store's other files too. If the old file may have anything that the new one lacks, it
// is set aside, and its path returned. The lock must be held.
func (f *File) Refetch(where string, lines iter.Seq2[[]byte, error]) (aside string, err error) {
	fetched := &Copy{Path: where}
	for line, err := range lines {
		if err != nil {
			return "", err
		}
		fetched.data = append(fetched.data, line...)
	}
	if err := fetched.parse(); err != nil {
		return "", err
	}
	if fetched.damaged() {
		return "", fmt.Errorf("the log in %s is damaged, so the replica stays as it is", where)
	}
	old, err := readWhole(f.file)
	if err != nil {
		return "", f.home.Explain(err)
	}
	scrub := redactionsBetween(fetched, old)
	files, err := f.home.scrubFiles(*scrub)
	if err != nil {
		return "", f.home.Explain(err)
	}
	if !fetched.outline().beginsWith(old.outline()) {
		kind := kindOfAside(old, fetched)
		if err := old.learnRedactions(fetched); err != nil {
			return "", err
		}
		aside, err = f.home.setAside(kind, old.data, old.info)
		if err != nil {
			return "", f.home.Explain(err)
		}
	}
	return aside, f.home.Explain(f.replaceScrubbed(fetched.data, files))
}

// kindOfAside says how to keep an old replica that the fetched log does not begin with.
func kindOfAside(old, fetched *Copy) string {
	lacking := len(fetched.Lacking(old))
	switch {
	case old.damaged():
		return kindDamaged
	case lacking == len(old.Transactions):
		return kindFormer
	default:
		return kindDiverged
	}
}
