package log

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
)

// RedactionPrefix starts the entry that records a redaction, and is followed by the id of the entry that was redacted.
const RedactionPrefix = "redacted "

// span is a range of bytes.
type span [2]int

// redactionsBetween returns a scrubber that does to old what was done to redacted. The log keeps nothing of a secret,
// not even a hash that could be guessed at. But an old copy still has it, exactly where the redacted one has a mark.
func redactionsBetween(redacted, old *Copy) *scrubber {
	scrub := &scrubber{}
	since := old.Lacking(redacted)
	for _, r := range since {
		if r.Command == RecoverCommand {
			scrub.learnFromRecovery(r.Record, old)
		}
	}
	targets := redactedEntries(since)
	if len(targets) == 0 {
		return scrub
	}
	originals := map[origin]Record{}
	for _, r := range old.Transactions {
		originals[r.origin()] = r.Record
	}
	for _, r := range redacted.Transactions {
		original := originals[r.origin()]
		if len(original.Changes) != len(r.Changes) {
			continue
		}
		for i, change := range r.Changes {
			before := original.Changes[i]
			named, isTarget := targets[change.Key]
			if change.Table != before.Table {
				continue
			}
			if isTarget && change.Table == EntryTable {
				scrub.learnEntry(before, named)
			} else {
				scrub.learnSecrets(before, change)
			}
		}
	}
	return scrub
}

// redactedEntries returns the ids of the entries that some transactions redacted, each with the spans of named secrets.
func redactedEntries(records []Transaction) map[string][]span {
	targets := map[string][]span{}
	for _, r := range records {
		if r.Command != redactCommand {
			continue
		}
		for _, change := range r.Changes {
			audit, isEntry := change.entry()
			if !isEntry {
				continue
			}
			if rest, ok := strings.CutPrefix(audit.Text, RedactionPrefix); ok {
				id, _, _ := strings.Cut(rest, ":")
				targets[id] = append(targets[id], r.SecretAt)
			}
		}
	}
	return targets
}

// entry decodes what a change sets, if that is an entry.
func (c Change) entry() (journal.Entry, bool) {
	var entry journal.Entry
	if c.Table != EntryTable {
		return entry, false
	}
	err := json.Unmarshal(c.Set, &entry)
	return entry, err == nil
}

// learnEntry adds an entry that was redacted, from the change that made it in the old copy.
func (s *scrubber) learnEntry(original Change, named []span) {
	entry, isEntry := original.entry()
	if !isEntry || !original.Creates() {
		return
	}
	words := entry.Words()
	for _, at := range named {
		secret := ""
		start, end := at[0], at[1]
		withinWords := 0 <= start && start < end && end <= len(words)
		if withinWords {
			secret = words[start:end]
		}
		s.addEntry(entry, secret)
	}
}

// learnSecrets adds whatever stands in the original change where the redacted one has a mark.
func (s *scrubber) learnSecrets(original, redacted Change) {
	if !mentions(slices.Concat(redacted.Set, redacted.Was), Redacted) {
		return
	}
	before, after := stringsOf(original), stringsOf(redacted)
	if len(before) != len(after) {
		return
	}
	for i, now := range after {
		removed := removedFrom(before[i].words, now.words)
		// An outcome or a notice may have lost an entry's ordinary words, which are no secret elsewhere.
		blankedOutcome := now.at.Field == "outcome" && now.words == Redacted
		repeatsEntry := blankedOutcome || now.at.Table == SessionTable
		switch {
		case now.at.isName():
			s.secretNames = withSecrets(s.secretNames, removed...)
		case !repeatsEntry:
			s.secrets = withSecrets(s.secrets, removed...)
		}
	}
}

type placedString struct {
	at    Place
	words string
}

// stringsOf lists a change's strings, in an order that a redaction does not alter.
func stringsOf(c Change) []placedString {
	var all []placedString
	c.mapStrings(func(at Place, words string) string {
		all = append(all, placedString{at, words})
		return words
	})
	return all
}

// learnFromRecovery is for a transaction of [RecoverCommand]. Its changes lead from an old log to the state of a
// newer one, so they show the redactions in between.
func (s *scrubber) learnFromRecovery(recovered Record, old *Copy) {
	blanked := map[string]bool{}
	for _, change := range recovered.Changes {
		if change.Creates() {
			continue
		}
		entry, isEntry := change.entry()
		lostItsWords := isEntry && entry.Words() != "" && len(statements(entry)) == 0
		if lostItsWords {
			blanked[change.Key] = true
			continue
		}
		s.learnSecrets(Change{Table: change.Table, Set: change.Was}, Change{Table: change.Table, Set: change.Set})
	}
	for _, r := range old.Transactions {
		for _, change := range r.Changes {
			if change.Table == EntryTable && blanked[change.Key] {
				s.learnEntry(change, []span{{}})
			}
		}
	}
}
