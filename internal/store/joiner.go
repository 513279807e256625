package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// joiner replays the transactions that only a diverged copy has on top of the log, in memory.
type joiner struct {
	// ours is the state of the log, and theirs of the copy up to the transaction in hand.
	ours, theirs *Tx
	// entryIDs are the new ids of their entries. Both histories go on numbering a timeline from where they parted.
	entryIDs map[journal.EntryID]journal.EntryID
	// strangers are their issues whose ids we have given to others.
	strangers map[todo.ID]bool
	// contested are the issues that the transaction in hand could not change as it meant to.
	contested map[todo.ID]bool
	lost      []Loss
}

func newJoiner(ours, theirs *Tx) *joiner {
	return &joiner{
		ours: ours, theirs: theirs,
		entryIDs: map[journal.EntryID]journal.EntryID{}, strangers: map[todo.ID]bool{},
	}
}

// theirChange is a change in the copy, with the whole record before and after it.
type theirChange struct {
	table, key  string
	base, after []byte
}

// join returns the lines to add to our log.
func (j *joiner) join(ours, theirs *logCopy) ([][]byte, error) {
	for _, r := range ours.records {
		if err := j.ours.replay(r.Record); err != nil {
			return nil, j.ours.log.lineError(int64(r.line), err)
		}
	}
	onlyTheirs := map[int]bool{}
	for _, r := range ours.lacking(theirs) {
		onlyTheirs[r.line] = true
	}
	var lines [][]byte
	locked := map[string]numbered{}
	for _, r := range theirs.records {
		changes, err := j.follow(r)
		if err != nil {
			return nil, fmt.Errorf("line %d of %s was %w", r.line, theirs.path, err)
		}
		if !onlyTheirs[r.line] {
			continue
		}
		j.contested = map[todo.ID]bool{}
		for _, c := range changes {
			if c.table == LockTable {
				locked[c.key] = r
			} else if err := j.take(c); err != nil {
				j.lose(r, "%s %s: %v", c.table, c.key, err)
			}
		}
		line, err := j.finish(r.Record, int64(len(ours.records)+len(lines)+1))
		if err != nil {
			return nil, err
		}
		if line != nil {
			lines = append(lines, line)
		}
	}
	// Their locks are never taken, since somebody here may hold the same path.
	for key, r := range locked {
		if j.theirs.Locks().table.Has(key) && !j.ours.Locks().table.Has(key) {
			j.lose(r, "the lock on %s, which must be taken again", patternIn(key))
		}
	}
	slices.SortFunc(j.lost, func(a, b Loss) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.What, b.What)) })
	return lines, nil
}

func (j *joiner) lose(r numbered, format string, args ...any) {
	j.lost = append(j.lost, Loss{r.line, r.describe() + ": " + fmt.Sprintf(format, args...)})
}

// follow applies a transaction to their state. It returns the changes in an order in which each can rely on those
// before it: issues first, and changes to entries after the new entries that they may name.
func (j *joiner) follow(r numbered) ([]theirChange, error) {
	var issues, others, entryUpdates []theirChange
	for _, change := range r.Changes {
		table, known := j.theirs.table(change.Table)
		if !known {
			return nil, errNewerFormat
		}
		c := theirChange{table: change.Table, key: change.Key, base: table.logged(change.Key)}
		if err := j.theirs.replay(Record{Changes: []Change{change}}); err != nil {
			j.lose(r, "%v", err) // the copy is damaged, and has lost the line that made the record
			continue
		}
		c.after = table.logged(change.Key)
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

// finish returns the line for what was taken of a transaction, or nil if nothing was.
func (j *joiner) finish(original Record, seq int64) ([]byte, error) {
	taken, err := j.ours.record()
	j.ours.touched, j.ours.seen = nil, map[recordName]bool{}
	if err != nil || len(taken.Changes) == 0 {
		return nil, err
	}
	original.Seq, original.Changes = seq, taken.Changes
	return original.line()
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
		if issue, _, _ := strings.Cut(c.key, "/"); j.strangers[todo.ID(issue)] {
			return errStranger
		}
	}
	return j.mergeIn(c)
}

var errStranger = errors.New("another issue has that id here")

func (j *joiner) mergeIn(c theirChange) error {
	table, _ := j.ours.table(c.table)
	merged, clashes, err := merge(c.table, versions{base: c.base, theirs: c.after, ours: table.logged(c.key)})
	if err != nil {
		return err
	}
	j.ours.touch(table, c.key)
	neverRemoved := c.table == IssueTable || c.table == EntryTable
	if merged != nil || !neverRemoved {
		if err := table.replay(c.key, merged); err != nil {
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
	if theirs, _ := j.theirs.Issues().Get(id); known && !before.CreatedAt.Equal(theirs.CreatedAt) {
		j.strangers[id] = true
		return errStranger
	}
	err := j.mergeIn(c)
	j.contested[id] = err != nil

	// Each history is free of cycles, but the two together need not be.
	after, _ := j.ours.Issues().Get(id)
	relinked := after.Parent != before.Parent || !slices.Equal(after.DependsOn, before.DependsOn)
	dependencies := func(issue todo.Issue) []todo.ID { return issue.DependsOn }
	parent := func(issue todo.Issue) []todo.ID { return []todo.ID{issue.Parent} }
	if relinked && (j.leadsBack(id, dependencies) || j.leadsBack(id, parent)) {
		after.Parent, after.DependsOn = before.Parent, before.DependsOn
		j.ours.Issues().Put(after)
		return errors.Join(err, errors.New("its parent or dependencies, which would close a cycle"))
	}
	return err
}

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
	case j.strangers[entry.Issue]:
		return errStranger
	case !known:
		return errors.New("its issue is not here")
	case c.base != nil:
		return j.updateEntry(c, entry)
	case j.contested[entry.Issue] && entry.Verdict.Decision != "":
		return errors.New("a verdict on an issue that went another way here")
	}
	ours, taken := j.ours.Entries().Get(entry.ID)
	if taken && ours.At.Equal(entry.At) && ours.Type == entry.Type && ours.Session == entry.Session {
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
	if ours, known := j.ours.Entries().Get(after.ID); !known || !ours.At.Equal(after.At) {
		return errors.New("a change to an entry that is not here")
	}
	return j.mergeIn(theirChange{c.table, string(after.ID), encode(j.ours, base), encode(j.ours, after)})
}

func (j *joiner) renumbered(entry journal.Entry) journal.Entry {
	for _, id := range []*journal.EntryID{&entry.ID, &entry.Corrects, &entry.Supersedes, &entry.ReplacedBy} {
		*id = cmp.Or(j.entryIDs[*id], *id)
	}
	return entry
}
