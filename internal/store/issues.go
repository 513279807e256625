package store

import (
	"cmp"
	"errors"
	"iter"
	"slices"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Issues holds every issue there has been; none is ever removed, so no id is
// reused. The index has the unsettled ones a second time, in its backlog, so
// that listing them never reads the past.
type Issues struct{ tx *Tx }

// Issues opens the table.
func (tx *Tx) Issues() Issues { return Issues{tx} }

// loggedIssue is an issue as the log has it.
type loggedIssue struct {
	todo.Issue
	Implementers []review.Party   `json:"implementers,omitempty"`
	Submissions  []landing.Record `json:"submissions,omitempty"`
}

// idPrefix starts a key for each id. Unlike the issues' own keys, these are in the order of the ids.
const idPrefix = "id "

func (Issues) name() string { return IssueTable }

func (t Issues) row(id todo.ID) string {
	return t.tx.index.Get(index.Issues, index.Hashed(id))
}

// Has reports whether an issue has this id, even a deleted one.
func (t Issues) Has(id todo.ID) bool { return t.row(id) != "" }

// Get returns an issue, even a deleted one.
func (t Issues) Get(id todo.ID) (issue todo.Issue, ok bool) {
	row := t.row(id)
	if row != "" {
		index.DecodeRow(row, &issue)
	}
	return issue, row != ""
}

// Put stores an issue. What follows from its timeline is left as it is.
func (t Issues) Put(issue todo.Issue) {
	t.tx.keepOriginal(t, string(issue.ID))
	t.set(issue)
}

// All returns every issue, the deleted ones too, by id.
func (t Issues) All() []todo.Issue { return t.byID(index.Issues, "") }

// Scan yields the unsettled issues or, if asked, all of them. All of them come in the order in which the index has
// their timelines, so that a walk over those loads each file once.
//
// It yields the same pointer every time, and overwrites the issue behind it, so that a scan of thousands allocates
// almost nothing. To keep an issue, keep a copy (*issue) and not the pointer.
func (t Issues) Scan(settledToo bool) iter.Seq[*todo.Issue] {
	rows := t.tx.index.Scan(index.Backlog, "")
	if settledToo {
		rows = t.tx.index.Scan(index.Issues, "")
	}
	return func(yield func(*todo.Issue) bool) {
		var issue todo.Issue
		for _, row := range rows {
			index.DecodeRow(row, &issue)
			if !yield(&issue) {
				return
			}
		}
	}
}

// byID returns the issues whose keys in a section start with prefix, by id.
func (t Issues) byID(section index.Section, prefix string) []todo.Issue {
	// An issue is large, so the rows are sorted before they are decoded.
	type idAndRow struct {
		id  todo.ID
		row string
	}
	var rows []idAndRow
	for _, row := range t.tx.index.Scan(section, prefix) {
		rows = append(rows, idAndRow{index.RowID(row), row})
	}
	slices.SortFunc(rows, func(a, b idAndRow) int { return cmp.Compare(a.id, b.id) })
	issues := make([]todo.Issue, len(rows))
	for n := range rows {
		index.DecodeRow(rows[n].row, &issues[n])
	}
	return issues
}

// Starting lists the ids that start with prefix.
func (t Issues) Starting(prefix todo.ID) []todo.ID {
	var ids []todo.ID
	for rest := range t.tx.index.Scan(index.Names, idPrefix+string(prefix)) {
		ids = append(ids, prefix+todo.ID(rest))
	}
	return ids
}

// Children lists the issues, deleted ones aside, whose parent is id.
func (t Issues) Children(id todo.ID) []todo.ID { return t.find(childTerm(id)) }

// Dependents lists the issues, deleted ones aside, that wait for id.
func (t Issues) Dependents(id todo.ID) []todo.ID { return t.find(dependentTerm(id)) }

// Aliased lists the issues that had this id in another tool, in any letter case.
func (t Issues) Aliased(alias string) []todo.ID { return t.find(aliasTerm(alias)) }

// Titled lists the unsettled issues with exactly this title.
func (t Issues) Titled(title string) []todo.ID { return t.find(titleTerm(title)) }

// HeldBy lists the issues that a session holds.
func (t Issues) HeldBy(id session.ID) []todo.ID {
	return findKeys[todo.ID](t.tx, claims, holderTerm(id))
}

// InProgressIn lists the issues in progress whose code is in a worktree.
func (t Issues) InProgressIn(w session.Worktree) []todo.ID {
	return findKeys[todo.ID](t.tx, claims, worktreeTerm(w))
}

func (t Issues) find(term string) []todo.ID { return findKeys[todo.ID](t.tx, t.name(), term) }

func childTerm(id todo.ID) string     { return string(id) + "/child" }
func dependentTerm(id todo.ID) string { return string(id) + "/dependent" }
func holderTerm(id session.ID) string { return "holder " + string(id) }
func aliasTerm(alias string) string   { return "alias " + strings.ToLower(alias) }
func titleTerm(title string) string   { return "title " + title }

func issueTerms(issue *todo.Issue) []string {
	var terms []string
	for _, alias := range issue.Aliases {
		terms = append(terms, aliasTerm(alias))
	}
	if issue.Submission.Commit != "" {
		terms = append(terms, commitTerm(issue.Submission.Commit))
	}
	if issue.ID == "" || issue.Deleted() {
		return terms
	}
	if !issue.Settled() {
		terms = append(terms, titleTerm(issue.Title))
	}
	if issue.Parent != "" {
		terms = append(terms, childTerm(issue.Parent))
	}
	for _, id := range issue.DependsOn {
		terms = append(terms, dependentTerm(id))
	}
	return terms
}

// claims names the terms that lead from sessions and worktrees to their issues.
const claims = "claim"

func claimTerms(issue *todo.Issue) []string {
	switch {
	case !issue.Claim.Held():
		return nil
	case issue.Status == todo.InProgress:
		return []string{holderTerm(issue.Claim.Session), worktreeTerm(issue.Claim.Worktree)}
	default:
		return []string{holderTerm(issue.Claim.Session)}
	}
}

func (t Issues) getJSON(key string) []byte {
	if issue, ok := t.Get(todo.ID(key)); ok {
		return encode(t.tx, loggedIssue{issue, issue.Implementers, t.Submissions(issue.ID)})
	}
	return nil
}

func (t Issues) setJSON(key string, value []byte) error {
	var logged loggedIssue
	if err := fastjson.Unmarshal(value, &logged); err != nil {
		return err
	}
	if string(logged.ID) != key {
		return errors.New("an issue is stored under another's id")
	}
	logged.Issue.Implementers = logged.Implementers
	t.set(logged.Issue)
	t.setSubmissions(logged.ID, logged.Submissions)
	return nil
}

// set stores an issue in the index, with its terms and its search text.
func (t Issues) set(issue todo.Issue) {
	old, existed := t.Get(issue.ID)
	issue.Entries, issue.LastEntryAt = old.Entries, old.LastEntryAt
	if existed {
		t.leaveBacklog(&old, &issue)
	} else {
		t.tx.index.Set(index.Names, idPrefix+string(issue.ID), termPresent)
	}
	t.setRow(&issue)
	t.tx.setTerms(t.name(), string(issue.ID), issueTerms(&old), issueTerms(&issue))
	t.tx.setTerms(claims, string(issue.ID), claimTerms(&old), claimTerms(&issue))
	t.tx.setIssueText(&old, &issue)
	t.tx.setIssueMentions(&old, &issue)
}

func (t Issues) setRow(issue *todo.Issue) {
	row := index.EncodeRow(issue)
	t.tx.index.Set(index.Issues, index.Hashed(issue.ID), row)
	if !issue.Settled() {
		t.tx.index.Set(index.Backlog, backlogKey(issue), row)
		t.tx.index.Set(index.Outlines, string(issue.ID), index.EncodeOutline(issue))
	}
}
