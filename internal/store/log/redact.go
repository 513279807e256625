package log

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/journal"
)

// Redaction asks for an entry's words to go, and the secrets among them from everywhere.
type Redaction struct {
	Entry journal.Entry
	// Beside are more texts in which to look for keys, such as the title and description of an issue that the entry
	// opened. Only the keys go, not the texts.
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
	// log is the scrubbed log, until the plan is carried out.
	log []byte
}

// Scrub returns what a setting's value or other prose becomes.
func (p *RedactionPlan) Scrub(prose string) string { return replaceAll(prose, p.scrub.secrets) }

// PlanRedaction works out a redaction, reading every file of the store. It changes nothing.
func (f *File) PlanRedaction(req Redaction) (*RedactionPlan, error) {
	plan := &RedactionPlan{scrub: req.scrubber(), named: req.Named}
	at := strings.Index(req.Entry.Words(), req.Named)
	if req.Named != "" && at >= 0 {
		plan.namedAt = span{at, at + len(req.Named)}
	}
	if req.Entry.Words() == "" && len(plan.scrub.secrets) == 0 {
		return nil, fault.New(fault.InvalidInput, "%s has no words to remove", req.Entry.ID).
			WithHint("name the text, wherever it stands: td redact %s --secret TEXT", req.Entry.ID)
	}

	// Every line is checked, since the index would not have noticed decay, and a new checksum would hide it for good.
	end, err := f.checkLines()
	if err != nil {
		return nil, err
	}
	original, err := readRange(f.file, 0, end.Offset)
	if err != nil {
		return nil, f.home.Explain(err)
	}
	namedInLog := mentions(original, req.Named)
	plan.log, err = plan.scrub.log(original)
	if err != nil {
		return nil, err
	}
	plan.Changed = slices.Clone(plan.scrub.changed.list)
	if mentions(plan.log, req.Named) {
		return nil, plan.cannotRemove(placesOf(plan.log, req.Named))
	}
	plan.Left = placesOf(plan.log, req.textsToReport(plan.scrub)...)

	namedInFiles, err := plan.addFiles(f.home)
	if err != nil {
		return nil, f.home.Explain(err)
	}
	if req.Named != "" && !namedInLog && !namedInFiles {
		return nil, fault.New(fault.NotFound, "that secret was not found, so nothing was redacted").
			WithHint("give it exactly as it was written, letter case included")
	}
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
			hasSecret := func(name string) bool { return strings.Contains(name, spelling) }
			if !slices.ContainsFunc(req.NamesInUse, hasSecret) {
				scrub.secretNames = withSecrets(scrub.secretNames, spelling)
			}
		}
	}
	return scrub
}

// textsToReport are the texts that may be secret. The user is told of every copy of one that the redaction leaves.
func (req Redaction) textsToReport(scrub *scrubber) []string {
	texts := withSecrets(nil, statements(req.Entry)...)
	texts = withSecrets(texts, secret.Find(req.Entry.Words())...)
	for _, s := range scrub.secrets {
		texts = withSecrets(texts, s, strings.ToLower(s))
	}
	return texts
}

// placesOf lists the fields in a log that have any of the texts.
func placesOf(log []byte, texts ...string) []Place {
	var found places
	for line := range bytes.Lines(log) {
		if !mentions(line, texts...) {
			continue
		}
		record, _ := Parse(line) // every line has been checked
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

// Complete adds the redaction's own transaction to the scrubbed log, which ends at end. It then replays that log on
// apply, which starts from an empty state, in case it no longer holds together because two keys have become the same.
func (p *RedactionPlan) Complete(end Position, last Record, apply func(Record) error) error {
	last.SecretAt = p.namedAt
	p.scrub.record(&last)
	clean := &rewriting{data: p.log, seq: end.Seq}
	if err := clean.add(last); err != nil {
		return err
	}
	p.log = clean.data
	number := 0
	for line := range bytes.Lines(p.log) {
		number++
		if isBlank(line) {
			continue
		}
		record, err := Parse(line)
		if err == nil {
			err = apply(record)
		}
		if err != nil {
			return fault.New(fault.Conflict, "nothing was redacted, since line %d of the log would break: %w", number, err)
		}
	}
	return nil
}

// Redact carries out a plan that is complete. It replaces the log, which must still end at end, closes the file and
// removes the index. The lock must be held.
func (f *File) Redact(plan *RedactionPlan, end Position) error {
	if err := f.SetAsideUnfinished(end); err != nil {
		return err
	}
	// The files are read anew, since a torn line that the plan did not see may just have been set aside.
	files, err := f.home.scrubFiles(*plan.scrub)
	if err != nil {
		return f.home.Explain(err)
	}
	data := plan.log
	plan.log = nil // the index is derived next, and needs the memory
	return f.home.Explain(f.replaceScrubbed(data, files))
}

// replaceScrubbed replaces the log, and every other file that had what was redacted.
func (f *File) replaceScrubbed(data []byte, files []cleanFile) error {
	if disk.Exists(f.home.linkPath()) {
		// A sandbox may keep us from replacing the link. That must come out before anything has been changed.
		if err := f.home.tryLink(); err != nil {
			return err
		}
	}
	if err := f.publishRewrite(data); err != nil {
		return err
	}
	// The same goes for the mirror, which is written again with the new log.
	if err := f.home.dropMirror(); err != nil {
		return err
	}
	// The other files go first: once the log is clean, nothing says what to look for.
	for _, file := range files {
		if err := file.write(); err != nil {
			return err
		}
	}
	if err := f.home.dropIndex(); err != nil {
		return err
	}
	return f.replace(data)
}
