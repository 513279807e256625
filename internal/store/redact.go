package store

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Redaction asks for an entry's words to go, and the secrets among them from everywhere.
type Redaction struct {
	Entry journal.Entry
	// Beside are more texts that the entry stands for. Only the keys in them go.
	Beside []string
	// Named is a secret that the user has spelt out, if any. It goes from everywhere, or the redaction fails.
	Named string
	// NamesInUse are the worktrees, branches and locked patterns that exist. The store must go on calling them what
	// git does, so a secret that is part of one stays in all names.
	NamesInUse []string
}

// RedactionPlan is what a redaction changes, and where it leaves some of the entry's words.
type RedactionPlan struct {
	Changed, Left []Place

	scrub *scrubber
	named string
	// namedAt is where the named secret is among the entry's words.
	namedAt span
	// log is the log so far, scrubbed.
	log []byte
}

// Scrub returns what a setting's value or other prose becomes.
func (p *RedactionPlan) Scrub(prose string) string { return replaceAll(prose, p.scrub.secrets) }

// Redact works out a redaction, reading every file of the store. The transaction carries it out when it commits, so in
// a View it is a dry run.
func (tx *Tx) Redact(req Redaction) (*RedactionPlan, error) {
	plan := &RedactionPlan{scrub: req.scrubber(), named: req.Named}
	if at := strings.Index(req.Entry.Words(), req.Named); at >= 0 && req.Named != "" {
		plan.namedAt = span{at, at + len(req.Named)}
	}
	if req.Entry.Words() == "" && len(plan.scrub.secrets) == 0 {
		return nil, fault.New(fault.InvalidInput, "%s has no words to remove", req.Entry.ID).
			WithHint("name the text, wherever it stands: td redact %s --secret TEXT", req.Entry.ID)
	}

	// Every line is checked, since the index would not have noticed decay, and a new checksum would hide it for good.
	end, err := tx.log.scan(Position{}, func(Record) error { return nil })
	if err != nil {
		return nil, err
	}
	original := make([]byte, end.Offset)
	if _, err := tx.log.ReadAt(original, 0); err != nil {
		return nil, tx.store.ioError(err)
	}
	plan.log, err = plan.scrub.log(original)
	if err != nil {
		return nil, err
	}
	plan.Changed = slices.Clone(plan.scrub.changed.list)
	if stuck := placesOf(plan.log, req.Named); len(stuck) > 0 || mentions(plan.log, req.Named) {
		return nil, plan.cannotRemove(stuck)
	}
	plan.Left = placesOf(plan.log, req.doubts(plan.scrub)...)

	namedInFiles, err := plan.addFiles(tx.store)
	if err != nil {
		return nil, tx.store.ioError(err)
	}
	if req.Named != "" && !namedInFiles && !mentions(original, req.Named) {
		return nil, fault.New(fault.NotFound, "that secret was not found, so nothing was redacted").
			WithHint("give it exactly as it was written, letter case included")
	}
	tx.redaction = plan
	return plan, nil
}

func (req Redaction) scrubber() *scrubber {
	scrub := &scrubber{}
	scrub.addEntry(req.Entry, req.Named)
	for _, text := range req.Beside {
		scrub.secrets = withSecrets(scrub.secrets, keysAmong(secret.Find(text))...)
	}
	for _, s := range scrub.secrets {
		// A workspace that is named after a title has the title's words in lower case.
		for _, spelling := range []string{s, strings.ToLower(s)} {
			inUse := slices.ContainsFunc(req.NamesInUse, func(name string) bool { return strings.Contains(name, spelling) })
			if !inUse {
				scrub.secretNames = withSecrets(scrub.secretNames, spelling)
			}
		}
	}
	return scrub
}

// doubts are the texts whose copies the user should hear of, if any are left.
func (req Redaction) doubts(scrub *scrubber) []string {
	doubts := withSecrets(nil, statements(req.Entry)...)
	doubts = withSecrets(doubts, secret.Find(req.Entry.Words())...)
	for _, s := range scrub.secrets {
		doubts = withSecrets(doubts, s, strings.ToLower(s))
	}
	return doubts
}

// placesOf lists the fields in a log that have any of the texts.
func placesOf(log []byte, texts ...string) []Place {
	var found places
	for line := range bytes.Lines(log) {
		if !mentions(line, texts...) {
			continue
		}
		record, _ := parseRecord(trimLine(line)) // every line has been checked
		for _, change := range record.Changes {
			change.mapStrings(func(at Place, words string) string {
				if mentions([]byte(words), texts...) {
					found.add(at)
				}
				return words
			})
		}
	}
	return found.list
}

func (p *RedactionPlan) cannotRemove(stuck []Place) error {
	if len(stuck) == 0 {
		return fault.New(fault.Conflict, "nothing was redacted, since that text is part of the log's own structure").
			WithHint("give it with some of the text beside it")
	}
	hint := "td needs that field as it is; change the secret itself, and redact the entry without --secret"
	if slices.ContainsFunc(stuck, Place.isName) {
		hint = "first remove the workspace, worktree, branch or lock that has it in its name, then redact again"
	}
	return fault.New(fault.Conflict, "nothing was redacted, since the secret would stay in %s", p.describe(stuck)).
		WithHint("%s", hint)
}

// describe names places without repeating the secret, which may be part of a record's key.
func (p *RedactionPlan) describe(at []Place) string {
	names := make([]string, len(at))
	for i, place := range at {
		names[i] = p.Scrub(place.String())
	}
	return strings.Join(names, ", ")
}

// rewrite carries out a redaction: it replaces the log by a scrubbed one that ends in last.
func (s *Store) rewrite(tx *Tx, last Record) error {
	plan := tx.redaction
	last.SecretAt = plan.namedAt
	plan.scrub.record(&last)
	line, err := last.line()
	if err != nil {
		return err
	}
	clean := appendLine(plan.log, line)
	if err := s.mustReplay(tx.log, clean); err != nil {
		return err
	}
	// The files are read anew, since the commit may have set aside a torn line that the plan did not see.
	files, err := s.scrubFiles(*plan.scrub)
	if err != nil {
		return s.ioError(err)
	}
	if err := s.replaceScrubbed(tx.log, clean, files); err != nil {
		return err
	}
	return plan.mustBeGone(s)
}

// replaceScrubbed replaces the log, and all else that had what was redacted.
func (s *Store) replaceScrubbed(log *logFile, clean []byte, files []cleanFile) error {
	if exists(s.linkPath()) {
		// A sandbox may keep us from replacing the link. That must come out before anything has been changed.
		if err := s.tryLink(); err != nil {
			return s.ioError(err)
		}
	}
	// The other files go first: once the log is clean, nothing says what to look for.
	for _, file := range files {
		if err := file.write(); err != nil {
			return s.ioError(err)
		}
	}
	if err := os.RemoveAll(s.indexDir()); err != nil {
		return s.ioError(err)
	}
	if err := s.replaceLog(log, clean); err != nil {
		return s.ioError(err)
	}
	return s.reindex()
}

// mustReplay refuses a scrubbed log that does not hold together, as when two keys have become the same.
func (s *Store) mustReplay(log *logFile, data []byte) error {
	scrubbed := &logCopy{path: log.Name(), data: data}
	if err := scrubbed.parse(); err != nil {
		return err
	}
	tx := s.begin(log)
	for _, r := range scrubbed.records {
		if err := tx.replay(r.Record); err != nil {
			return fault.New(fault.Conflict, "nothing was redacted, since line %d of the log would break: %w", r.line, err)
		}
	}
	return nil
}

// appendLine adds a line to a log whose last line may lack its newline.
func appendLine(log, line []byte) []byte {
	if len(log) > 0 && !bytes.HasSuffix(log, []byte("\n")) {
		log = append(log, '\n')
	}
	return append(log, line...)
}
