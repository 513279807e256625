// Package importer reads other tools' files, and Tandem's own exports, into our
// types, and works out what they add to a store.
//
// [ReadFile] tells the format from the content and yields a [Source]. [Source.Plan]
// gives its issues their ids, leaves out what the store already has, and accounts
// for every record.
package importer

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"os"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Format is what wrote a file.
type Format string

// The formats.
const (
	Tandem      Format = "tandem"
	TDDatabase  Format = "td-database"
	TDExport    Format = "td-export"
	Beads       Format = "beads"
	TaskJournal Format = "task-journal"
	GitHub      Format = "github"
	// Empty is a list of nothing, which any tool may have written.
	Empty Format = "empty"
)

const formatsHint = "td imports marcus/td's issues.db or JSON export, beads' issues.jsonl, " +
	"Task Journal's event log, the JSON of gh issue list, and its own JSON export"

// maxBytes is the limit on a text file. A database has none.
const maxBytes = 1 << 30

// Source is all that one file holds.
type Source struct {
	Format Format
	*ledger
	drafts []*draft
	// byID has the first draft of each id, which is the one that references mean.
	byID         map[todo.ID]*draft
	boards       []query.Board
	notes        []todo.Note
	workSessions []todo.WorkSession
	// shared are records that became part of several issues.
	shared []Kind
	// sharedLogs are the ids of the work sessions' logs read so far.
	sharedLogs map[string]bool
}

func newSource(format Format) *Source {
	return &Source{Format: format, ledger: newLedger(), byID: map[todo.ID]*draft{}, sharedLogs: map[string]bool{}}
}

// ReadFile reads the file at path, and whatever its tool keeps beside it.
func ReadFile(ctx context.Context, path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.New(fault.NotFound, "%w", err).WithHint("td import, with no path, lists what it can find")
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, fault.New(fault.InvalidInput, "it is a directory").WithHint("%s", hintWithin(path))
	}
	buffered := bufio.NewReader(file)
	if isDatabase(buffered) {
		return readDatabase(ctx, path)
	}
	source, err := readText(buffered, info.Size())
	if err == nil && source.Format == TaskJournal {
		err = source.readTaskJournalState(ctx, path)
	}
	return source, err
}

// Read reads any of the text formats.
func Read(r io.Reader) (*Source, error) {
	buffered := bufio.NewReader(r)
	if isDatabase(buffered) {
		return nil, fault.New(fault.InvalidInput, "a database cannot be read from a pipe").WithHint("give its path")
	}
	source, err := readText(buffered, 0)
	if err == nil && source.Format == TaskJournal {
		source.adjust("every task", noTaskJournalState)
	}
	return source, err
}

// readText takes the size, where it is known, to refuse or to make room at once.
func readText(r io.Reader, size int64) (*Source, error) {
	tooLarge := fault.New(fault.InvalidInput, "the input is over the limit of %d bytes", maxBytes).
		WithHint("split it, and import each part")
	if size > maxBytes {
		return nil, tooLarge
	}
	// The wrong file, or an endless stream, shows long before the limit.
	const opening = 1 << 20
	decoded := bufio.NewReaderSize(text.Decode(r), opening)
	if start, err := decoded.Peek(opening); err == nil && !bytes.ContainsAny(start, "{[") {
		return nil, fault.New(fault.InvalidInput, "the input has no JSON in its first %d bytes", opening).WithHint(formatsHint)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if n, err := data.ReadFrom(io.LimitReader(decoded, maxBytes+1)); err != nil {
		return nil, fault.New(fault.InvalidInput, "%w", err)
	} else if n > maxBytes {
		return nil, tooLarge
	}
	doc, err := parseDocument(data.Bytes())
	if err != nil {
		return nil, err
	}
	return readDocument(doc)
}

func readDocument(doc document) (*Source, error) {
	format, first := Empty, record(nil)
	for _, first = range doc.records() {
		if format = recognise(first); format != "" {
			break
		}
	}
	source := newSource(format)
	var read func(place string, r record)
	// finish does what needs the whole file.
	finish := func() {}
	switch format {
	case Empty:
		return source, nil
	case Tandem:
		if err := checkVersion(first); err != nil {
			return nil, err
		}
		read = source.readTandem
	case TDExport:
		read = source.readTDItem
	case Beads:
		read, finish = source.readBead, source.keepWhatBeadsHeld
	case TaskJournal:
		source.readTaskJournal(doc)
		return source, nil
	case GitHub:
		read, finish = source.readGitHubIssue, source.linkGitHubInverses
	default:
		if first.has("title") {
			return nil, fault.New(fault.InvalidInput, "the issues have no id, number or url").WithHint("from GitHub: %s", ghCommand)
		}
		return nil, fault.New(fault.InvalidInput, "the file is JSON, but in no format that td knows").WithHint(formatsHint)
	}
	for place, r := range doc.records() {
		if r == nil {
			source.skip(Issues, place, notAnObject)
		} else {
			read(place, r)
		}
	}
	finish()
	return source, nil
}

const notAnObject = "not a whole JSON object"

func recognise(r record) Format {
	switch {
	case r.word("format") == archive.Format:
		return Tandem
	case r.get("issue").IsObject(), r.has("implementer_session"):
		return TDExport
	case r.has("task_id") && r.has("event_id"):
		return TaskJournal
	case r.has("title") && gitHubNumber(r) != "":
		return GitHub
	case r.has("title") && r.has("id"), r.keyword("type") == "memory" && r.has("key"):
		return Beads
	default:
		return ""
	}
}

// add takes in an issue, unless it has no id or is an older copy of one
// already read, as a merge of two versions of a file leaves behind.
func (s *Source) add(place string, d *draft) {
	if d.Issue.ID == "" {
		s.skipDraft(d, place, "the issue has no id")
		return
	}
	first := s.byID[d.Issue.ID]
	if first != nil && sameIssue(&first.Issue, &d.Issue) {
		if !d.Issue.UpdatedAt.Before(first.Issue.UpdatedAt) {
			*first, *d = *d, *first
		}
		s.skipDraft(d, d.name(), "the issue is in the file twice: the later version was taken")
		return
	}
	if first == nil {
		s.byID[d.Issue.ID] = d
	}
	s.drafts = append(s.drafts, d)
}

// skipDraft accounts for an issue that is left out, and for all that hangs on it.
func (l *ledger) skipDraft(d *draft, name, reason string) {
	l.skip(Issues, name, reason)
	for _, kind := range append(d.parts(), d.kinds...) {
		l.count(kind).Skipped++
	}
}

// parts lists the kind of each record that is stored with the issue, but its entries.
func (d *draft) parts() []Kind {
	parts := append([]Kind(nil), d.absorbed...)
	if d.Issue.Parent != "" {
		parts = append(parts, Parents)
	}
	for range d.Issue.DependsOn {
		parts = append(parts, Dependencies)
	}
	for range d.Files {
		parts = append(parts, Files)
	}
	return parts
}

// sameIssue tells, of two issues that go by one id, two versions of one issue
// from two issues that clones of a project happened to number alike.
func sameIssue(known, other *todo.Issue) bool {
	return other.CreatedAt.IsZero() || other.CreatedAt.Equal(known.CreatedAt) || other.Title == known.Title
}
