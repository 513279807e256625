package importer

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/sys/spool"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// A source may be far larger than memory should be, so its drafts go to a shelf, which is a temporary file. A reader
// may park a draft's entries and long texts there as it goes. When it is done the rest follows, and only a stub of
// each draft stays in memory.

// shelf holds the drafts of one source. It keeps its first error.
type shelf struct {
	spool     spool.Spool
	timelines codec[timeline]
	records   codec[shelvedRecord]
	// referredTo are the entries that others correct, supersede or are replaced by.
	referredTo map[journal.EntryID]bool
}

// timeline is some or all of a draft's entries, with what the account counts each as.
type timeline struct {
	Entries []journal.Entry
	Kinds   []Kind
}

// shelvedRecord is a draft without its entries.
type shelvedRecord struct {
	Record archive.Record
	Merged []Kind
}

// parked says where the parts of a draft are that have left memory.
type parked struct {
	timeline                []spool.Span
	description, acceptance spool.Span
}

// stub is what a plan needs to know of every issue at once, to give it an id and links.
type stub struct {
	id        todo.ID
	title     string
	status    todo.Status
	createdAt time.Time
	parent    todo.ID
	// The three lists of dependencies are as in a draft.
	dependsOn, implied, openDependencies []todo.ID
	// invalid says why the issue cannot be stored.
	invalid error

	record   spool.Span
	timeline []spool.Span
}

func (st *stub) name() string { return string(st.id) }

func (s *shelf) err() error { return cmp.Or(s.spool.Err(), s.timelines.err, s.records.err) }

// parkEntries moves a draft's entries to the shelf. More may be added after them.
func (s *shelf) parkEntries(d *draft) {
	if len(d.Entries) == 0 {
		return
	}
	for n := range d.Entries {
		for _, id := range references(&d.Entries[n]) {
			if id != "" {
				s.referredTo[id] = true
			}
		}
	}
	at := s.spool.Add(s.timelines.encode(timeline{d.Entries, d.kinds}))
	d.parked.timeline = append(d.parked.timeline, at)
	d.Entries, d.kinds = nil, nil
}

// fetchEntries brings a draft's whole timeline back into memory.
func (s *shelf) fetchEntries(d *draft) {
	earlier := s.timelineAt(d.parked.timeline)
	d.Entries = append(earlier.Entries, d.Entries...)
	d.kinds = append(earlier.Kinds, d.kinds...)
	d.parked.timeline = nil
}

func (s *shelf) timelineAt(spans []spool.Span) timeline {
	if len(spans) == 1 {
		return s.timelines.decode(s.spool.Get(spans[0]))
	}
	var whole timeline
	for _, at := range spans {
		part := s.timelines.decode(s.spool.Get(at))
		whole.Entries = append(whole.Entries, part.Entries...)
		whole.Kinds = append(whole.Kinds, part.Kinds...)
	}
	return whole
}

// parkProse moves a draft's description and acceptance criteria to the shelf, after which they cannot be changed.
func (s *shelf) parkProse(d *draft) {
	d.parked.description = s.spool.Add([]byte(d.Issue.Description))
	d.parked.acceptance = s.spool.Add([]byte(d.Issue.Acceptance))
	d.Issue.Description, d.Issue.Acceptance = "", ""
}

// put moves all of a draft to the shelf.
func (s *shelf) put(d *draft) *stub {
	s.parkEntries(d)
	issue := &d.Issue
	issue.Description = cmp.Or(issue.Description, string(s.spool.Get(d.parked.description)))
	issue.Acceptance = cmp.Or(issue.Acceptance, string(s.spool.Get(d.parked.acceptance)))
	return &stub{
		id: issue.ID, title: issue.Title, status: issue.Status, createdAt: issue.CreatedAt, parent: issue.Parent,
		dependsOn: issue.DependsOn, implied: d.implied, openDependencies: d.openDependencies,
		invalid:  issue.Validate(),
		record:   s.spool.Add(s.records.encode(shelvedRecord{d.Record, d.merged})),
		timeline: d.parked.timeline,
	}
}

// get returns a copy of the draft that was put, whose entries are still parked.
func (s *shelf) get(st *stub) *draft {
	stored := s.records.decode(s.spool.Get(st.record))
	return &draft{Record: stored.Record, merged: stored.Merged, parked: parked{timeline: slices.Clip(st.timeline)}}
}

// codec turns values into bytes and back, in any order. It uses gob, which reads several times as quickly as JSON. A
// gob stream describes its types only once, so one encoder and one decoder serve for all values.
type codec[V any] struct {
	encoder *gob.Encoder
	decoder *gob.Decoder
	out     bytes.Buffer
	in      bytes.Reader
	err     error
}

// encode returns bytes that are valid until it is next called.
func (c *codec[V]) encode(value V) []byte {
	if c.encoder == nil {
		c.encoder, c.decoder = gob.NewEncoder(&c.out), gob.NewDecoder(&c.in)
		var describesTheTypes V
		c.decode(c.encode(describesTheTypes))
	}
	c.out.Reset()
	c.err = cmp.Or(c.err, c.encoder.Encode(&value))
	return c.out.Bytes()
}

func (c *codec[V]) decode(data []byte) V {
	var value V
	c.in.Reset(data)
	c.err = cmp.Or(c.err, c.decoder.Decode(&value))
	return value
}

// own copies a string out of the larger text that it was cut from, so that keeping it does not keep all that.
func own[S ~string](s S) S { return S(strings.Clone(string(s))) }
