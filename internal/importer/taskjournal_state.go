package importer

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/todo"
)

const noTaskJournalState = "no goals or external references: they are only in Task Journal's database, " +
	"state/NAME.sqlite beside events/NAME.jsonl, which was not found"

// taskJournalSibling turns the path of one of a project's two files, events/NAME.jsonl and state/NAME.sqlite, into
// the path of the other.
func taskJournalSibling(path, directory, extension string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return filepath.Join(filepath.Dir(path), "..", directory, name+extension)
}

// readTaskJournalState adds the goals, outcomes and references that Task Journal keeps only in its database.
func (s *Source) readTaskJournalState(ctx context.Context, logPath string) error {
	paths := []string{
		taskJournalSibling(logPath, "state", ".sqlite"),
		strings.TrimSuffix(logPath, filepath.Ext(logPath)) + ".sqlite", // both were copied into one directory
	}
	found := slices.IndexFunc(paths, isFile)
	if found < 0 {
		s.adjust("every task", noTaskJournalState)
		return nil
	}
	return withDatabase(ctx, paths[found], func(db *database) {
		db.each(ctx, "tasks", func(task record) {
			if d := s.byID[todo.ID(task.word("task_id"))]; d != nil {
				addTaskState(d, task)
			}
		})
	})
}

func addTaskState(d *draft, task record) {
	issue := &d.Issue
	issue.Goal = task.text("goal")
	if issue.Status == todo.Closed {
		issue.Outcome = cmp.Or(task.text("outcome"), issue.Outcome)
		if tag, err := todo.ParseOutcomeTag(task.word("outcome_tag")); err == nil {
			issue.OutcomeTag = tag
		}
	}
	for _, reference := range task.words("external") {
		d.addReference(reference)
	}
}
