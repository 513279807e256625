package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/atomicfile"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Redacted stands where a secret was.
const Redacted = "[redacted]"

// MinSecret is in bytes. A shorter text is taken out of its own entry only:
// elsewhere it is more likely to be a common word than a copy.
const MinSecret = 8

// Redact has the transaction, when it commits, also remove an entry's words and
// the given keys from every file of the store. It is the one rewrite of the log.
// If named is not empty it goes too, and the commit fails unless some file has it.
func (tx *Tx) Redact(entry journal.Entry, keys []string, named string) {
	tx.redaction = &redaction{entry: entry.ID, unseen: named}
	for _, words := range slices.Concat(entry.Handoff.Items(), keys, []string{entry.Text, named}) {
		if len(words) >= MinSecret && words != Redacted {
			tx.redaction.secrets = append(tx.redaction.secrets, words)
		}
	}
	// The longest first, in case one contains another.
	slices.SortFunc(tx.redaction.secrets, func(a, b string) int { return len(b) - len(a) })
}

type redaction struct {
	entry   journal.EntryID
	secrets []string
	// unseen is the secret that was named, until it has been met.
	unseen string
}

// rewrite replaces the log by a copy without the secrets that ends in last.
func (s *Store) rewrite(tx *Tx, last Record) error {
	var clean []byte
	keep := func(r Record) error {
		for i, c := range r.Changes {
			whole := c.Table == tx.Entries().name() && c.Key == string(tx.redaction.entry)
			r.Changes[i].Set = tx.redaction.scrub(c.Set, "", whole)
			r.Changes[i].Was = tx.redaction.scrub(c.Was, "", whole)
		}
		line, err := r.line()
		clean = append(clean, line...)
		return err
	}
	if _, err := tx.log.scan(Position{}, keep); err != nil {
		return err
	}
	if err := s.findInCopies(tx.redaction.unseen); err != nil {
		return err
	}
	// The copies go first: once the log is clean, nothing says what to look for.
	if err := errors.Join(keep(last), s.scrubCopies(tx.redaction), os.RemoveAll(tx.index.dir)); err != nil {
		return s.ioError(err)
	}
	tx.log.close() // Windows renames nothing over an open file
	if err := s.replaceLog(clean); err != nil {
		return s.ioError(err)
	}
	log, err := s.openLog(os.O_RDONLY)
	if err != nil {
		return err
	}
	defer log.close()
	return s.current(log, true, func(*Tx) error { return nil })
}

// prose reports whether a field holds what somebody wrote, and so may hold a
// secret, and nothing that the store relies on.
func prose(field string) bool {
	return slices.Contains([]string{
		"message", "done", "remaining", "decisions", "uncertain",
		"text", "title", "description", "acceptance", "goal", "outcome", "content", "reason", "external",
	}, field)
}

// scrub returns a JSON value less the secrets or, if whole, less all its prose.
// A value that has none is returned byte for byte.
func (r *redaction) scrub(value json.RawMessage, field string, whole bool) json.RawMessage {
	var object fields
	var list []json.RawMessage
	var words string
	changed := false
	inner := func(part json.RawMessage, field string) json.RawMessage {
		scrubbed := r.scrub(part, field, whole)
		changed = changed || !bytes.Equal(part, scrubbed)
		return scrubbed
	}
	var clean []byte
	switch {
	case bytes.HasPrefix(value, []byte("{")) && json.Unmarshal(value, &object) == nil:
		for name, part := range object {
			object[name] = inner(part, name)
		}
		clean, _ = marshal(object)
	case bytes.HasPrefix(value, []byte("[")) && json.Unmarshal(value, &list) == nil:
		for i, part := range list {
			list[i] = inner(part, field)
		}
		clean, _ = marshal(list)
	case prose(field) && json.Unmarshal(value, &words) == nil && words != "":
		if strings.Contains(words, r.unseen) {
			r.unseen = ""
		}
		scrubbed := Redacted
		if !whole {
			scrubbed = r.scrubText(words)
		}
		clean, _ = marshal(scrubbed)
		changed = scrubbed != words
	}
	if changed {
		return clean
	}
	return value
}

func (r *redaction) scrubText(words string) string {
	for _, secret := range r.secrets {
		words = strings.ReplaceAll(words, secret, Redacted)
		// A notice may quote a reason and cut it short.
		if at := strings.Index(words, secret[:MinSecret]); at >= 0 {
			if start, cut := strings.CutSuffix(words[at:], "…"); cut && strings.HasPrefix(secret, start) {
				words = words[:at] + Redacted
			}
		}
	}
	return words
}

// findInCopies refuses a named secret that is not in the log and not beside it
// either: it was mistyped, and success would be a false comfort.
func (s *Store) findInCopies(secret string) error {
	if secret == "" {
		return nil
	}
	found := false
	err := s.eachCopy(func(_ string, data []byte) error {
		found = found || !bytes.Equal(data, without(data, secret))
		return nil
	})
	if err != nil {
		return s.ioError(err)
	}
	if !found {
		return fault.New(fault.NotFound, "that secret was not found, so nothing was redacted").
			WithHint("give it exactly as it was written, letter case included")
	}
	return nil
}

func (s *Store) scrubCopies(r *redaction) error {
	return s.eachCopy(func(path string, data []byte) error {
		if clean := without(data, r.secrets...); !bytes.Equal(clean, data) {
			return atomicfile.Write(path, clean, 0o644)
		}
		return nil
	})
}

// without replaces the secrets, as they are written and as JSON spells them.
func without(data []byte, secrets ...string) []byte {
	for _, secret := range secrets {
		plain, _ := marshal(secret)
		escaped, _ := json.Marshal(secret)
		for _, form := range [][]byte{[]byte(secret), plain[1 : len(plain)-1], escaped[1 : len(escaped)-1]} {
			data = bytes.ReplaceAll(data, form, []byte(Redacted))
		}
	}
	return data
}

// eachCopy reads the files beside the log: torn lines, damaged and replaced logs,
// and all under run/. Another tool's files in the directory are not ours.
func (s *Store) eachCopy(use func(path string, data []byte) error) error {
	visit := func(path string, entry fs.DirEntry, err error) error {
		inRun := strings.HasPrefix(path, s.RunPath()+string(filepath.Separator))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil || !entry.Type().IsRegular() || !inRun && !strings.HasPrefix(entry.Name(), logName+"."):
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return use(path, data)
	}
	return errors.Join(filepath.WalkDir(s.Dir, visit), filepath.WalkDir(s.Backup, visit))
}
