package log

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
)

// scrubber rewrites transactions without what was redacted.
type scrubber struct {
	// entries lose all their words.
	entries []journal.Entry
	// secrets go from all prose, and secretNames from all names. Both have the longest first, in case one contains
	// another.
	secrets, secretNames []string

	// targets are the entries' ids in the log that is being scrubbed. A copy that has diverged may have given the
	// same id to another entry.
	targets map[string]bool
	// changed collects the places that were changed.
	changed places
}

func (s *scrubber) empty() bool { return len(s.entries)+len(s.secrets)+len(s.secretNames) == 0 }

// addEntry makes the scrubber remove an entry's words from the entry, and the secrets among them from everywhere.
func (s *scrubber) addEntry(entry journal.Entry, named string) {
	s.entries = append(s.entries, entry)
	s.secrets = withSecrets(s.secrets, named)
	for _, statement := range statements(entry) {
		s.secrets = withSecrets(s.secrets, secretsIn(statement, named)...)
	}
}

// withSecrets adds to a list of secrets, which it keeps longest first and free of repeats.
func withSecrets(secrets []string, more ...string) []string {
	for _, secret := range more {
		removable := len(secret) >= MinSecret && !strings.Contains(Redacted, secret)
		if removable && !slices.Contains(secrets, secret) {
			secrets = append(secrets, secret)
		}
	}
	slices.SortStableFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}

// log scrubs a whole copy of the log. Sound lines stay sound, and one that has nothing to lose stays byte for byte.
func (s *scrubber) log(data []byte) ([]byte, error) {
	s.targets = map[string]bool{}
	clean := make([]byte, 0, len(data))
	for line := range bytes.Lines(data) {
		record, err := Parse(line)
		if err != nil {
			clean = append(clean, s.unreadable(line)...)
			continue
		}
		changed := s.record(&record)
		if changed {
			line, err = record.Encode()
			if err != nil {
				return nil, err
			}
		}
		clean = append(clean, line...)
	}
	return clean, nil
}

// unreadable scrubs a torn or damaged line, as plain bytes.
func (s *scrubber) unreadable(line []byte) []byte {
	for _, entry := range s.entries {
		if bytes.Contains(line, []byte(entry.ID)) {
			line = without(line, withSecrets(nil, statements(entry)...))
		}
	}
	return without(line, s.secrets)
}

// record scrubs a transaction, and reports whether that changed it.
func (s *scrubber) record(r *Record) (changed bool) {
	for i, before := range r.Changes {
		if s.createsTarget(before) {
			s.targets[before.Key] = true
		}
		after := before.mapStrings(func(at Place, words string) string {
			clean := s.text(at, words)
			if clean != words {
				changed = true
				at.Key = s.text(Place{Table: at.Table, Field: keyField}, at.Key)
				s.changed.add(at)
			}
			return clean
		})
		r.Changes[i] = after
	}
	return changed
}

// createsTarget reports whether a change makes one of the entries that lose their words.
func (s *scrubber) createsTarget(c Change) bool {
	created, isEntry := c.entry()
	if !isEntry || !c.Creates() {
		return false
	}
	return slices.ContainsFunc(s.entries, func(entry journal.Entry) bool {
		if created.Issue != entry.Issue || !created.At.Equal(entry.At) {
			return false
		}
		// A join gives an entry a new id, so in the copy that it came from it is known by its time and words. The
		// times of imported entries are too coarse for that.
		sameWords := created.Type == entry.Type && created.Words() == entry.Words()
		renumbered := sameWords && created.Source != journal.FromImport
		return created.ID == entry.ID || renumbered
	})
}

// text returns what a string becomes at a place.
func (s *scrubber) text(at Place, words string) string {
	switch {
	case at.isName():
		return replaceAll(words, s.secretNames)
	case !at.isProse() || words == "":
		return words
	case at.isStatement() && s.targets[at.Key]:
		return Redacted
	}
	// The command that wrote an entry may have repeated its reason, as the issue's outcome or in a notice.
	for _, entry := range s.entries {
		isItsOutcome := at.Field == "outcome" && at.Key == string(entry.Issue)
		if isItsOutcome && words == entry.Text {
			return Redacted
		}
		if at.Table == SessionTable && strings.Contains(words, string(entry.Issue)) {
			words = replaceQuoted(words, []string{entry.Text})
		}
	}
	if at.Table == SessionTable {
		return replaceQuoted(words, s.secrets)
	}
	return replaceAll(words, s.secrets)
}

// without replaces the secrets in a file's bytes, as they are written and as JSON spells them.
func without(data []byte, secrets []string) []byte {
	for _, secret := range secrets {
		for _, spelling := range spellings(secret) {
			data = bytes.ReplaceAll(data, spelling, []byte(Redacted))
		}
	}
	return data
}

// mentions reports whether a file's bytes have any of the texts, as written or as JSON spells them.
func mentions(data []byte, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		inData := func(spelling []byte) bool { return bytes.Contains(data, spelling) }
		return text != "" && slices.ContainsFunc(spellings(text), inData)
	})
}

// spellings returns a text as it is, and as JSON escapes it with and without care for HTML.
func spellings(text string) [][]byte {
	plain, _ := Marshal(text)
	htmlSafe, _ := json.Marshal(text)
	return [][]byte{[]byte(text), plain[1 : len(plain)-1], htmlSafe[1 : len(htmlSafe)-1]}
}
