package importer

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"os"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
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
	Markdown    Format = "markdown"
	SpecKit     Format = "spec-kit"
	TaskMaster  Format = "task-master"
	Backlog     Format = "backlog-md"
	// Empty is a list of nothing, which any tool may have written.
	Empty Format = "empty"
)

const formatsHint = `td imports a Markdown plan with "- [ ]" tasks, Task Master's tasks.json, ` +
	"a Backlog.md directory, marcus/td's issues.db or JSON export, beads' issues.jsonl, " +
	"Task Journal's event log, the JSON of gh issue list, and its own JSON export"

// maxBytes is the limit on a text file. A database has none.
const maxBytes = 1 << 30

func errTooLarge() error {
	return fault.New(fault.InvalidInput, "the input is over the limit of %d bytes", maxBytes).
		WithHint("split it, and import each part")
}

// ReadFile reads the file at path, and whatever its tool keeps beside it. The source must be closed.
func ReadFile(ctx context.Context, path string) (*Source, error) { return shelved(readPath(ctx, path)) }

// Read reads any of the text formats from a stream. The source must be closed.
func Read(r io.Reader) (*Source, error) { return shelved(readStream(r)) }

func readPath(ctx context.Context, path string) (*Source, error) {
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
		if root, ok := backlogRoot(path); ok {
			return readBacklog(ctx, root)
		}
		return nil, fault.New(fault.InvalidInput, "it is a directory").WithHint("%s", directoryHint(path))
	}
	buffered := bufio.NewReader(file)
	if isDatabase(buffered) {
		return readDatabase(ctx, path)
	}
	if isNamedMarkdown(path) && !startsAsJSON(buffered) {
		return readMarkdown(buffered)
	}
	source, err := readText(buffered, info.Size())
	if err == nil && source.Format == TaskJournal {
		err = source.readTaskJournalState(ctx, path)
	}
	return source, err
}

func readStream(r io.Reader) (*Source, error) {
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

// readText reads a text file. If its size is known, a file that is too large is refused at once. Otherwise size is 0.
func readText(r io.Reader, size int64) (*Source, error) {
	if size > maxBytes {
		return nil, errTooLarge()
	}
	// A look at the start refuses the wrong file, or an endless stream, without reading a gigabyte of it.
	const opening = 1 << 20
	decoded := bufio.NewReaderSize(text.Decode(r), opening)
	start, err := decoded.Peek(opening)
	if isMarkdownPlan(start) {
		return readMarkdown(decoded)
	}
	if err == nil && !bytes.ContainsAny(start, "{[") {
		return nil, fault.New(fault.InvalidInput, "the input has no JSON in its first %d bytes", opening).
			WithHint(formatsHint)
	}
	doc := new(document)
	defer doc.text.Close()
	if err := doc.load(decoded); err != nil {
		return nil, err
	}
	source, err := readDocument(doc)
	return source, cmp.Or(doc.text.Err(), err)
}

// readDocument hands a document to the reader for its format.
func readDocument(doc *document) (*Source, error) {
	format, sample := detectFormat(doc)
	s := newSource(format)
	switch format {
	case Empty:
		return s, nil
	case Tandem:
		if err := checkVersion(sample); err != nil {
			return nil, err
		}
		s.readTandem(doc)
	case TDExport:
		s.readRecords(doc, s.readTDItem)
	case Beads:
		s.readRecords(doc, s.readBead)
		s.holdBackLikeBeads()
	case TaskJournal:
		s.readTaskJournal(doc)
	case GitHub:
		s.readRecords(doc, s.readGitHubIssue)
		s.linkGitHubInverses()
	case TaskMaster:
		s.readRecords(doc, s.readTaskMaster)
	default:
		return nil, unknownFormat(sample)
	}
	return s, nil
}

// readAhead is how many issues at a time are fetched from a temporary file on another goroutine.
const readAhead = 32

// readRecords calls read with each record of a document, and skips those that are not objects. Read must not use the
// document.
func (s *Source) readRecords(doc *document, read func(place string, r record)) {
	for place, r := range lists.Ahead(readAhead, doc.records()) {
		if r == nil {
			s.skip(Issues, place, notAnObject)
			continue
		}
		read(place, r)
	}
}

const notAnObject = "not a whole JSON object"

// formatOf tells from a record's fields which tool wrote it, or returns "".
func formatOf(r record) Format {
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
	case isTaskMaster(r):
		return TaskMaster
	default:
		return ""
	}
}

// detectFormat returns the first record whose format is known, and that format. If no record's is, it returns the last
// record and "". If there are no records, the format is Empty.
func detectFormat(doc *document) (format Format, sample record) {
	format = Empty
	for _, r := range doc.records() {
		format, sample = formatOf(r), r
		if format != "" {
			break
		}
	}
	return format, sample
}

func unknownFormat(sample record) error {
	if sample.has("title") {
		// This is what gh issue list prints when it is asked for too few fields.
		return fault.New(fault.InvalidInput, "the issues have no id, number or url").
			WithHint("from GitHub: %s", ghCommand)
	}
	return fault.New(fault.InvalidInput, "the file is JSON, but in no format that td knows").WithHint(formatsHint)
}
