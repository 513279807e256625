package log

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// FormatVersion is the newest log format that this program knows.
const FormatVersion = 1

// Record is one line of the log: one command, and all that it changed.
type Record struct {
	Version int            `json:"v"`
	Seq     int64          `json:"seq"`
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

// encode returns the record's line, with its checksum and its newline.
func (r Record) encode() ([]byte, error) {
	object, err := Marshal(r)
	if err != nil {
		return nil, err
	}
	body := bytes.TrimSuffix(object, []byte("}"))
	return fmt.Appendf(body, checksumFormat+"\n", crc32.ChecksumIEEE(body)), nil
}

// parseRecord reads a line that has been through trimLine.
func parseRecord(line []byte) (Record, error) {
	// The version is checked first, since a later format may sum its lines another way.
	if gjson.GetBytes(line, "v").Int() > FormatVersion {
		return Record{}, ErrNewerFormat
	}
	body := line[:max(0, len(line)-checksumLength)]
	ending := fmt.Sprintf(checksumFormat, crc32.ChecksumIEEE(body))
	if string(line[len(body):]) != ending {
		return Record{}, errChecksum
	}
	var record Record
	err := json.Unmarshal(line, &record)
	return record, err
}

// trimLine drops what an editor or git's autocrlf may put around a line.
func trimLine(line []byte) []byte { return bytes.Trim(line, "\ufeff \t\r\n") }

// appendRecord adds a record to the bytes of a log, whose last line may lack its newline.
func appendRecord(data []byte, record Record) ([]byte, error) {
	line, err := record.encode()
	if err != nil {
		return nil, err
	}
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	return append(data, line...), nil
}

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
