package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// joiner replays the transactions that only a diverged copy has on top of the log, in memory.
type joiner struct {
	// ours is the state of the log, and theirs of the copy up to the transaction in hand.
	ours, theirs *Tx
	// entryIDs are the new ids of their entries. Both histories go on numbering a timeline from where they parted.
	entryIDs map[journal.EntryID]journal.EntryID
	// idClashes are the ids that they gave to one issue and we to another.
	idClashes map[todo.ID]bool
	// contested are the issues that the transaction in hand could not change as it meant to.
	contested map[todo.ID]bool
	// theirLocks has the transaction that last changed each of their locks, by the lock's key.
	theirLocks map[string]log.Transaction
	lost       []Loss
}

func newJoiner(ours, theirs *Tx) *joiner {
	return &joiner{
		ours: ours, theirs: theirs,
		entryIDs: map[journal.EntryID]journal.EntryID{}, idClashes: map[todo.ID]bool{},
		theirLocks: map[string]log.Transaction{},
	}
}

// theirChange is a change in the copy, with the whole record before and after it.
type theirChange struct {
	table, key  string
	base, after []byte
}

// join is a [log.Merge].
func (j *joiner) join(ours, theirs *log.Copy) (added []Record, lost []Loss, err error) {
	for _, t := range ours.Transactions {
		if err := j.ours.replay(t.Record); err != nil {
			return nil, nil, log.LineError(ours.Path, t.Number, err)
		}
	}
	onlyTheirs := map[int]bool{}
	for _, t := range ours.Lacking(theirs) {
		onlyTheirs[t.Number] = true
	}
	for _, t := range theirs.Transactions {
		changes, err := j.replayTheirs(t)
		if err != nil {
			return nil, nil, fmt.Errorf("line %d of %s was %w", t.Number, theirs.Path, err)
		}
		if !onlyTheirs[t.Number] {
			continue
		}
		record := t.Record
		record.Changes, err = j.takeAll(t, changes)
		if err != nil {
			return nil, nil, err
		}
		if len(record.Changes) > 0 {
			added = append(added, record)
		}
	}
	j.loseTheirLocks()
	slices.SortFunc(j.lost, func(a, b Loss) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.What, b.What)) })
	return added, j.lost, nil
}

// takeAll makes the changes of one of their transactions in our state, and returns what that changed.
func (j *joiner) takeAll(t log.Transaction, changes []theirChange) ([]Change, error) {
	j.contested = map[todo.ID]bool{}
	for _, c := range changes {
		if c.table == LockTable {
			j.theirLocks[c.key] = t
			continue
		}
		if err := j.take(c); err != nil {
			j.lose(t, "%s %s: %v", c.table, c.key, err)
		}
	}
	taken, err := j.ours.record()
	j.ours.originals = nil
	clear(j.ours.hasOriginal)
	return taken.Changes, err
}

// loseTheirLocks lists the locks that only they hold. None is taken over, since somebody here may hold the same path.
func (j *joiner) loseTheirLocks() {
	for key, t := range j.theirLocks {
		if j.theirs.Locks().table.Has(key) && !j.ours.Locks().table.Has(key) {
			j.lose(t, "the lock on %s, which must be taken again", patternIn(key))
		}
	}
}

func (j *joiner) lose(t log.Transaction, format string, args ...any) {
	j.lost = append(j.lost, Loss{Line: t.Number, What: t.Describe() + ": " + fmt.Sprintf(format, args...)})
}

// replayTheirs applies a transaction to their state. It returns the changes in an order in which each can rely on
// those before it: issues first, and changes to entries after the new entries that they may name.
func (j *joiner) replayTheirs(r log.Transaction) ([]theirChange, error) {
	var issues, others, entryUpdates []theirChange
	for _, change := range r.Changes {
		table, known := j.theirs.table(change.Table)
		if !known {
			return nil, log.ErrNewerFormat
		}
		c := theirChange{table: change.Table, key: change.Key, base: table.getJSON(change.Key)}
		if err := j.theirs.replayChange(change); err != nil {
			j.lose(r, "%v", err) // the copy is damaged, and has lost the line that made the record
			continue
		}
		c.after = table.getJSON(change.Key)
		switch {
		case c.table == IssueTable:
			issues = append(issues, c)
		case c.table == EntryTable && c.base != nil:
			entryUpdates = append(entryUpdates, c)
		default:
			others = append(others, c)
		}
	}
	return slices.Concat(issues, others, entryUpdates), nil
}

// take makes their change in our state, as far as it can be made. The error says what could not.
func (j *joiner) take(c theirChange) error {
	switch c.table {
	case IssueTable:
		return j.takeIssue(c)
	case EntryTable:
		return j.takeEntry(c)
	case SessionTable, FocusTable:
		// These say where a session is at present, which the log knows best.
		_ = j.mergeIn(c)
		return nil
	case LinkTable:
		issue, _, _ := strings.Cut(c.key, "/")
		if j.idClashes[todo.ID(issue)] {
			return errIDClash
		}
	}
	return j.mergeIn(c)
}

var errIDClash = errors.New("another issue has that id here")

// mergeIn merges their change into our value, field by field. The error names the fields that both sides changed.
func (j *joiner) mergeIn(c theirChange) error {
	table, _ := j.ours.table(c.table)
	merged, clashes, err := merge(c.table, versions{base: c.base, theirs: c.after, ours: table.getJSON(c.key)})
	if err != nil {
		return err
	}
	j.ours.keepOriginal(table, c.key)
	neverRemoved := c.table == IssueTable || c.table == EntryTable
	if merged != nil || !neverRemoved {
		if err := table.setJSON(c.key, merged); err != nil {
			return err
		}
	}
	if len(clashes) > 0 {
		return fmt.Errorf("%s, which the log has otherwise", strings.Join(clashes, ", "))
	}
	return nil
}

func (j *joiner) takeIssue(c theirChange) error {
	id := todo.ID(c.key)
	before, known := j.ours.Issues().Get(id)
	theirs, _ := j.theirs.Issues().Get(id)
	if known && !before.CreatedAt.Equal(theirs.CreatedAt) {
		j.idClashes[id] = true
		return errIDClash
	}
	err := j.mergeIn(c)
	j.contested[id] = err != nil

	// Each history is free of cycles, but the two together need not be.
	after, _ := j.ours.Issues().Get(id)
	relinked := after.Parent != before.Parent || !slices.Equal(after.DependsOn, before.DependsOn)
	dependencies := func(issue todo.Issue) []todo.ID { return issue.DependsOn }
	parent := func(issue todo.Issue) []todo.ID { return []todo.ID{issue.Parent} }
	closesCycle := relinked && (j.leadsBack(id, dependencies) || j.leadsBack(id, parent))
	if closesCycle {
		after.Parent, after.DependsOn = before.Parent, before.DependsOn
		j.ours.Issues().Put(after)
		return errors.Join(err, errors.New("its parent or dependencies, which would close a cycle"))
	}
	return err
}

// leadsBack reports whether following next from an issue, again and again, comes back to it.
func (j *joiner) leadsBack(start todo.ID, next func(todo.Issue) []todo.ID) bool {
	visited := map[todo.ID]bool{"": true}
	for queue := []todo.ID{start}; len(queue) > 0; queue = queue[1:] {
		issue, _ := j.ours.Issues().Get(queue[0])
		for _, id := range next(issue) {
			if id == start {
				return true
			}
			if !visited[id] {
				visited[id] = true
				queue = append(queue, id)
			}
		}
	}
	return false
}

func (j *joiner) takeEntry(c theirChange) error {
	var entry journal.Entry
	if err := json.Unmarshal(c.after, &entry); err != nil {
		return err
	}
	issue, known := j.ours.Issues().Get(entry.Issue)
	switch {
	case j.idClashes[entry.Issue]:
		return errIDClash
	case !known:
		return errors.New("its issue is not here")
	case c.base != nil:
		return j.updateEntry(c, entry)
	case j.contested[entry.Issue] && entry.Verdict.Decision != "":
		return errors.New("a verdict on an issue that went another way here")
	}
	ours, taken := j.ours.Entries().Get(entry.ID)
	sameEntry := ours.At.Equal(entry.At) && ours.Type == entry.Type && ours.Session == entry.Session
	if taken && sameEntry {
		return nil // both histories imported it
	}
	j.entryIDs[entry.ID] = journal.NewEntryID(entry.Issue, issue.Entries+1)
	j.ours.Entries().Put(j.renumbered(entry))
	return nil
}

func (j *joiner) updateEntry(c theirChange, after journal.Entry) error {
	var base journal.Entry
	if err := json.Unmarshal(c.base, &base); err != nil {
		return err
	}
	base, after = j.renumbered(base), j.renumbered(after)
	ours, known := j.ours.Entries().Get(after.ID)
	if !known || !ours.At.Equal(after.At) {
		return errors.New("a change to an entry that is not here")
	}
	return j.mergeIn(theirChange{c.table, string(after.ID), encode(j.ours, base), encode(j.ours, after)})
}

// renumbered returns their entry with the ids that it, and the entries that it names, have in our log.
func (j *joiner) renumbered(entry journal.Entry) journal.Entry {
	ids := []*journal.EntryID{&entry.ID, &entry.Corrects, &entry.Supersedes, &entry.ReplacedBy, &entry.Answers}
	entry.Missed = slices.Clone(entry.Missed)
	for n := range entry.Missed {
		ids = append(ids, &entry.Missed[n])
	}
	for _, id := range ids {
		*id = cmp.Or(j.entryIDs[*id], *id)
	}
	return entry
}
