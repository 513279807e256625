package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// formatVersion is the newest log format that this program knows.
const formatVersion = 1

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

// Change is what became of one record of one table. A new record has only Set
// and a removed one only Was. Otherwise they hold the fields that differ, with
// null for one that is absent.
//
// The log states outcomes, not intentions, so replaying it runs no rule and
// gives the same state whatever the rules have since become.
type Change struct {
	Table string          `json:"table"`
	Key   string          `json:"key"`
	Set   json.RawMessage `json:"set,omitempty"`
	Was   json.RawMessage `json:"was,omitempty"`
}

var (
	errNewerFormat = errors.New("written by a newer td")
	errChecksum    = errors.New("its checksum does not match")
)

// The line ends in the CRC-32 of everything before this.
const checksumFormat = `,"crc":"%08x"}`

func (r Record) line() ([]byte, error) {
	body, err := marshal(r)
	if err != nil {
		return nil, err
	}
	body = body[:len(body)-1]
	return fmt.Appendf(body, checksumFormat+"\n", crc32.ChecksumIEEE(body)), nil
}

func parseRecord(line []byte) (Record, error) {
	// The version comes first, since a later format may sum its lines another way.
	if gjson.GetBytes(line, "v").Int() > formatVersion {
		return Record{}, errNewerFormat
	}
	body := line[:max(0, len(line)-len(`,"crc":"00000000"}`))]
	if string(line[len(body):]) != fmt.Sprintf(checksumFormat, crc32.ChecksumIEEE(body)) {
		return Record{}, errChecksum
	}
	var r Record
	return r, json.Unmarshal(line, &r)
}

// marshal leaves <, > and & as they are, so that the log can be searched.
func marshal[V any](v V) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

type fields map[string]json.RawMessage

const null = "null"

// difference gives the Set and Was that lead from one JSON object to another.
// Either may be nil, for a record that does not exist.
func difference(before, after []byte) (set, was []byte, err error) {
	if before == nil || after == nil {
		return after, before, nil
	}
	var old, now fields
	if err := errors.Join(json.Unmarshal(before, &old), json.Unmarshal(after, &now)); err != nil {
		return nil, nil, err
	}
	changed, replaced := fields{}, fields{}
	for _, side := range []fields{old, now} {
		for name := range side {
			if !bytes.Equal(old[name], now[name]) {
				changed[name], replaced[name] = now[name], old[name]
			}
		}
	}
	if set, err = marshal(changed); err == nil {
		was, err = marshal(replaced)
	}
	return set, was, err
}

// apply gives the record after the change, or nil if it is removed.
func (c Change) apply(before []byte) ([]byte, error) {
	if c.Set == nil || c.Was == nil {
		return c.Set, nil
	}
	if before == nil {
		return nil, fmt.Errorf("it changes %s %s, which does not exist", c.Table, c.Key)
	}
	var record fields
	if err := errors.Join(json.Unmarshal(before, &record), json.Unmarshal(c.Set, &record)); err != nil {
		return nil, err
	}
	for name, value := range record {
		if value == nil || string(value) == null {
			delete(record, name)
		}
	}
	return marshal(record)
}
