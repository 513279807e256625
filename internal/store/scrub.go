package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
)

// Place is a field of a record or, if File is set, a file of the store.
type Place struct {
	Table, Key, Field string
	File              string
}

func (p Place) String() string {
	if p.File != "" {
		return p.File
	}
	return "the " + p.Field + " of " + strings.ReplaceAll(p.Table, "_", " ") + " " + p.Key
}

// isStatement reports whether a field holds what an entry says.
func (p Place) isStatement() bool {
	fields := []string{"message", "done", "remaining", "decisions", "uncertain"}
	return p.Table == EntryTable && slices.Contains(fields, p.Field)
}

// isProse reports whether a field holds what somebody typed, and nothing by which one record finds another.
func (p Place) isProse() bool {
	fields := []string{
		"text", "title", "description", "acceptance", "goal", "outcome", "content", "reason", "external",
		"labels", "label", "sprint", "touches", "dirty_files", "query", "value", "name",
	}
	typed := p.isStatement() || slices.Contains(fields, p.Field)
	return typed && !p.isName()
}

// isName reports whether a field names a branch, a worktree or a file. Records find each other and git's objects by
// these, so a secret is replaced in all of them or in none.
func (p Place) isName() bool {
	switch p.Field {
	case "branch", "created_branch", "base", "worktree", "workspace", "file_path", "pattern", "aliases", "origin":
		return true
	case "name":
		return p.Table == WorkspaceTable
	case keyField:
		return p.Table == WorkspaceTable || p.Table == LinkTable || p.Table == LockTable
	default:
		return false
	}
}

// keyField is the Field of a Place that is a record's key.
const keyField = "key"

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

// addEntry has an entry's words go, and the secrets among them go from everywhere.
func (s *scrubber) addEntry(entry journal.Entry, named string) {
	s.entries = append(s.entries, entry)
	s.secrets = withSecrets(s.secrets, named)
	for _, statement := range statements(entry) {
		s.secrets = withSecrets(s.secrets, secretsIn(statement, named)...)
	}
}

func withSecrets(secrets []string, more ...string) []string {
	for _, secret := range more {
		if len(secret) >= MinSecret && !strings.Contains(Redacted, secret) && !slices.Contains(secrets, secret) {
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
		record, err := parseRecord(trimLine(line))
		switch {
		case err != nil:
			line = s.unreadable(line)
		case s.record(&record):
			line, err = record.line()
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

func (s *scrubber) createsTarget(c Change) bool {
	var created journal.Entry
	if c.Table != EntryTable || !c.Creates() || json.Unmarshal(c.Set, &created) != nil {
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
		if at.Field == "outcome" && at.Key == string(entry.Issue) && words == entry.Text {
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

// mapStrings returns the change with its key and every string in it passed through replace.
func (c Change) mapStrings(replace func(Place, string) string) Change {
	at := Place{Table: c.Table, Key: c.Key, Field: keyField}
	return Change{c.Table, replace(at, c.Key), mapStrings(c.Set, at, replace), mapStrings(c.Was, at, replace)}
}

// mapStrings returns a JSON value byte for byte if replace changes none of its strings.
func mapStrings(value json.RawMessage, at Place, replace func(Place, string) string) json.RawMessage {
	changed := false
	mapPart := func(part json.RawMessage, at Place) json.RawMessage {
		mapped := mapStrings(part, at, replace)
		changed = changed || !bytes.Equal(part, mapped)
		return mapped
	}
	var object fields
	var list []json.RawMessage
	var words string
	var mapped []byte
	switch {
	case bytes.HasPrefix(value, []byte("{")) && json.Unmarshal(value, &object) == nil:
		for _, name := range slices.Sorted(maps.Keys(object)) {
			object[name] = mapPart(object[name], Place{Table: at.Table, Key: at.Key, Field: name})
		}
		if changed {
			mapped, _ = marshal(object)
		}
	case bytes.HasPrefix(value, []byte("[")) && json.Unmarshal(value, &list) == nil:
		for i, part := range list {
			list[i] = mapPart(part, at)
		}
		if changed {
			mapped, _ = marshal(list)
		}
	case bytes.HasPrefix(value, []byte(`"`)) && json.Unmarshal(value, &words) == nil:
		if replaced := replace(at, words); replaced != words {
			mapped, _ = marshal(replaced)
		}
	}
	if mapped == nil {
		return value
	}
	return mapped
}

// places is a set that keeps its order.
type places struct {
	list []Place
	has  map[Place]bool
}

func (p *places) add(place Place) {
	if p.has == nil {
		p.has = map[Place]bool{}
	}
	if !p.has[place] {
		p.has[place] = true
		p.list = append(p.list, place)
	}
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
		return text != "" && slices.ContainsFunc(spellings(text), func(s []byte) bool { return bytes.Contains(data, s) })
	})
}

func spellings(text string) [][]byte {
	plain, _ := marshal(text)
	htmlSafe, _ := json.Marshal(text)
	return [][]byte{[]byte(text), plain[1 : len(plain)-1], htmlSafe[1 : len(htmlSafe)-1]}
}
