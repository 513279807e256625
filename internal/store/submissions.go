package store

import (
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/todo"
)

// In the log, an issue's submissions are a field of the issue. The index keeps
// them beside its row, since only reviews and landings read them.
const submissionsPrefix = "submissions "

func commitTerm(commit string) string   { return "commit " + commit }
func recordedTerm(commit string) string { return "recorded " + commit }

// Submissions returns the records of an issue's submissions, oldest first.
func (t Issues) Submissions(id todo.ID) []landing.Record {
	stored := t.tx.index.Get(index.Tables, submissionsPrefix+string(id))
	return decode[[]landing.Record](t.tx, stored)
}

// PutSubmissions replaces the records of an issue's submissions.
func (t Issues) PutSubmissions(id todo.ID, records []landing.Record) {
	t.tx.keepOriginal(t, string(id))
	t.setSubmissions(id, records)
}

// WithCommit lists the issues, even settled ones, that have a commit as their
// submission or in the record of one. An issue may be listed twice.
func (t Issues) WithCommit(commit string) []todo.ID {
	return append(t.find(recordedTerm(commit)), t.find(commitTerm(commit))...)
}

func (t Issues) setSubmissions(id todo.ID, records []landing.Record) {
	old := t.Submissions(id)
	if len(old) == 0 && len(records) == 0 {
		return
	}
	var raw string
	if len(records) > 0 {
		raw = string(encode(t.tx, records))
	}
	t.tx.index.Set(index.Tables, submissionsPrefix+string(id), raw)
	before, after := recordedTerms(old), recordedTerms(records)
	t.tx.setTerms(t.name(), string(id), before.Without(after).Sorted(), nil)
	t.tx.setTerms(t.name(), string(id), nil, after.Without(before).Sorted())
}

func recordedTerms(records []landing.Record) landing.Set {
	terms := landing.Set{}
	for _, record := range records {
		for commit := range record.Owners {
			terms[recordedTerm(commit)] = true
		}
		for _, commit := range record.Copies {
			terms[recordedTerm(commit)] = true
		}
	}
	return terms
}
