package log

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// FormatVersion is the newest log format that this program knows.
const FormatVersion = 2

// Record is one line of the log. A transaction, which is all that one command changed, is nearly always one record. A
// long one is several, which differ only in Seq, Part, Commit and Changes.
type Record struct {
	Version int `json:"v"`
	// Seq numbers the log's lines, from 1.
	Seq int64 `json:"seq"`
	// ID is the transaction's. Format 1 has none.
	ID TransactionID `json:"id,omitempty"`
	// Part counts the transaction's lines before this one.
	Part int64 `json:"part,omitempty"`
	// Commit marks the transaction's last line. Until that is in the log, the others count for nothing.
	Commit bool `json:"commit,omitempty"`

	At      time.Time      `json:"at"`
	Session session.ID     `json:"session,omitempty"`
	Command string         `json:"command,omitempty"`
	Source  journal.Source `json:"source,omitempty"`
	// SecretAt is where, among the words of the entry that this command redacted, the user named a secret. It lets
	// the secret be found in an old copy of the log.
	SecretAt span     `json:"secret_at,omitzero"`
	Changes  []Change `json:"changes"`
}

// The commands that mean something to the log itself.
const (
	// redactCommand is the one command that changes earlier lines.
	redactCommand = "redact"
	// RecoverCommand stands for transactions that were lost when the log was overwritten, and that the index knew of.
	RecoverCommand = "recover"
)

// Ends reports whether the record is the last of its transaction, as each one in format 1 is.
func (r Record) Ends() bool { return r.Commit || r.Version < 2 }

// Describe names a record for the user.
func (r Record) Describe() string {
	return fmt.Sprintf("%s by %s at %s", r.Command, r.Session, r.At.Format(time.RFC3339))
}

var errChecksum = errors.New("its checksum does not match")

// A line ends in the CRC-32 of all that comes before this ending.
const (
	checksumFormat = `,"crc":"%08x"}`
	checksumLength = len(`,"crc":"00000000"}`)
)

// Encode returns the record's line, with its checksum and its newline.
func (r Record) Encode() ([]byte, error) {
	changes, size := r.Changes, 0
	for _, change := range changes {
		size += change.size()
	}
	r.Changes = []Change{}
	head, err := Marshal(r)
	if err != nil {
		return nil, err
	}
	// The values are JSON already. Leaving them to encoding/json would have it parse each one again.
	body := slices.Grow(bytes.TrimSuffix(head, []byte("]}")), size+checksumLength+2)
	for n, change := range changes {
		if n > 0 {
			body = append(body, ',')
		}
		body = change.appendTo(body)
	}
	body = append(body, ']')
	return fmt.Appendf(body, checksumFormat+"\n", crc32.ChecksumIEEE(body)), nil
}

// Parse checks a line and reads it. The changes' values are slices of the line, and are left for whoever applies them
// to decode. That makes passing over a line several times quicker than encoding/json would.
func Parse(line []byte) (Record, error) {
	record, list, err := parseHead(line)
	if err != nil {
		return Record{}, err
	}
	const usualChange = 300 // bytes
	record.Changes = slices.Grow(record.Changes, min(len(list), lineTarget)/usualChange)
	// gjson reads strings. This one is not a copy, and readChange keeps no part of it.
	text := unsafe.String(unsafe.SliceData(list), len(list))
	for at := 0; ; {
		start := strings.IndexByte(text[at:], '{')
		if start < 0 {
			return record, nil
		}
		at += start
		change, length := readChange(text[at:], list[at:])
		record.Changes = append(record.Changes, change)
		at += length
	}
}

// parseHead checks a line, and returns its record and, still encoded, the list of changes, which comes last.
func parseHead(line []byte) (record Record, changes []byte, err error) {
	line = trimLine(line)
	// The version is checked first, since a later format may sum its lines another way.
	if gjson.GetBytes(line, "v").Int() > FormatVersion {
		return Record{}, nil, ErrNewerFormat
	}
	body := line[:max(0, len(line)-checksumLength)]
	ending := fmt.Sprintf(checksumFormat, crc32.ChecksumIEEE(body))
	if string(line[len(body):]) != ending {
		return Record{}, nil, errChecksum
	}
	head, changes, _ := bytes.Cut(body, []byte(`,"changes":`))
	err = json.Unmarshal(append(slices.Clip(head), '}'), &record)
	return record, changes, err
}

// trimLine drops what an editor or git's autocrlf may put around a line.
func trimLine(line []byte) []byte { return bytes.Trim(line, "\ufeff \t\r\n") }

func isBlank(line []byte) bool { return len(trimLine(line)) == 0 }

func endsLine(data []byte) bool { return bytes.HasSuffix(data, []byte("\n")) }

// isTorn reports whether a line, for which Parse gave err, is one that a killed writer did not finish.
func isTorn(line []byte, err error) bool { return errors.Is(err, errChecksum) && !endsLine(line) }

// LineError tells the user which line of a log cannot be used, and what to do about it.
func LineError(path string, number int, cause error) error {
	if errors.Is(cause, ErrNewerFormat) {
		return fault.New(fault.UpgradeRequired, "line %d of %s was %w: upgrade td", number, path, cause)
	}
	return fault.New(fault.DamagedLog, "%s is damaged at line %d: %w", path, number, cause).
		WithHint("keep the original and save all that can be saved with: td doctor --fix")
}

// Marshal encodes a value as the log has it. It leaves <, > and & as they are, so that grep finds them.
func Marshal[V any](value V) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}
