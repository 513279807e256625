package store

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Issues holds every issue there has been; none is ever removed, so no id is
// reused. The index has each twice: in its shard, and among the open or the
// closed rows, so that listing the open ones never reads the past.
type Issues struct{ tx *Tx }

// Issues opens the table.
func (tx *Tx) Issues() Issues { return Issues{tx} }

// loggedIssue is an issue as the log has it.
type loggedIssue struct {
	todo.Issue
	Implementers []review.Party   `json:"implementers,omitempty"`
	Submissions  []landing.Record `json:"submissions,omitempty"`
}

const issuePrefix = "issue "

func (Issues) name() string { return IssueTable }

func (t Issues) row(id todo.ID) string {
	return t.tx.index.get(shardOf(string(id)), issuePrefix+string(id))
}

// Has reports whether an issue has this id, even a deleted one.
func (t Issues) Has(id todo.ID) bool { return t.row(id) != "" }

// Get returns an issue, even a deleted one.
func (t Issues) Get(id todo.ID) (issue todo.Issue, ok bool) {
	row := t.row(id)
	if row != "" {
		decodeRow(row, &issue)
	}
	return issue, row != ""
}

// Put stores an issue. What follows from its timeline is left as it is.
func (t Issues) Put(issue todo.Issue) {
	t.tx.touch(t, string(issue.ID))
	t.set(issue)
}

// Unsettled returns the issues that are open in any way or wait to land, by id.
func (t Issues) Unsettled() []todo.Issue { return t.rows(openRows) }

// All returns every issue, the deleted ones too, in no particular order.
func (t Issues) All() []todo.Issue { return t.rows(openRows, closedRows) }

// Scan yields the unsettled issues and then, if asked, the settled ones. As with
// Settled, each is overwritten by the next.
func (t Issues) Scan(settledToo bool) iter.Seq[*todo.Issue] {
	if settledToo {
		return t.scanRows(openRows, closedRows)
	}
	return t.scanRows(openRows)
}

func (t Issues) scanRows(files ...fileID) iter.Seq[*todo.Issue] {
	return func(yield func(*todo.Issue) bool) {
		var issue todo.Issue
		for _, f := range files {
			for _, row := range t.tx.index.rows(f) {
				if decodeRow(row, &issue); !yield(&issue) {
					return
				}
			}
		}
	}
}

func (t Issues) rows(files ...fileID) []todo.Issue {
	var rows []string
	for _, f := range files {
		rows = append(rows, t.tx.index.rows(f)...)
	}
	issues := make([]todo.Issue, len(rows))
	for i, row := range rows {
		decodeRow(row, &issues[i])
	}
	return issues
}

// Starting lists the ids that start with prefix.
func (t Issues) Starting(prefix todo.ID) []todo.ID {
	first := shardOf(string(prefix))
	shards := fileID(1) << (4 * max(0, shardDigits-len(prefix.Digits())))
	var ids []todo.ID
	for f := first; f < first+shards; f++ {
		for rest := range t.tx.index.scan(f, issuePrefix+string(prefix)) {
			ids = append(ids, prefix+todo.ID(rest))
		}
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

func (t Issues) logged(key string) []byte {
	if issue, ok := t.Get(todo.ID(key)); ok {
		return encode(t.tx, loggedIssue{issue, issue.Implementers, t.Submissions(issue.ID)})
	}
	return nil
}

func (t Issues) replay(key string, value []byte) error {
	var logged loggedIssue
	if err := json.Unmarshal(value, &logged); err != nil {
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

func (t Issues) set(issue todo.Issue) {
	old, existed := t.Get(issue.ID)
	issue.Entries, issue.LastEntryAt = old.Entries, old.LastEntryAt
	if existed && rowsOf(&old) != rowsOf(&issue) {
		t.tx.index.set(rowsOf(&old), string(issue.ID), "")
	}
	t.setRow(&issue)
	t.tx.setTerms(t.name(), string(issue.ID), issueTerms(&old), issueTerms(&issue))
	t.tx.setTerms(claims, string(issue.ID), claimTerms(&old), claimTerms(&issue))
	t.tx.index.setIssueText(&old, &issue)
	t.tx.setIssueMentions(&old, &issue)
}

func (t Issues) setRow(issue *todo.Issue) {
	row := encodeRow(issue)
	t.tx.index.set(shardOf(string(issue.ID)), issuePrefix+string(issue.ID), row)
	t.tx.index.set(rowsOf(issue), string(issue.ID), row)
}

func rowsOf(issue *todo.Issue) fileID {
	if issue.Settled() {
		return closedRows
	}
	return openRows
}
