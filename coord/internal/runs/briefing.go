package runs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/journaling"
	"github.com/tandem/tandem/coord/internal/notes"
	"github.com/tandem/tandem/coord/internal/workspaces"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// brief gathers what workers and reviewers are both told. p acts as the agent, in its directory.
func (r *Run) brief(ctx context.Context, p *engine.Project, a attempt.Attempt) (attempt.Briefing, error) {
	b, err := engine.Read(ctx, p, func(t *engine.Txn) (attempt.Briefing, error) {
		issue, _ := t.Issues().Get(a.Issue)
		b := attempt.Briefing{
			Attempt: a, Dir: p.Dir, Check: t.Setting(engine.CheckKey), Rework: issue.Rework,
			Title: issue.Title, Description: issue.Description, Acceptance: issue.Acceptance,
			Warnings: t.Attempts().Of(a.Issue).Last(attempt.Check).Warnings,
		}
		for _, round := range journal.Rounds(t.Entries().Of(a.Issue)) {
			b.Rounds = append(b.Rounds, round.String())
		}
		for _, note := range notes.Pinned(t) {
			b.Notes = append(b.Notes, note.Title+"\n"+note.Content)
		}
		for _, asked := range t.QuestionsOf(&issue) {
			if asked.Answer != nil {
				exchange := fmt.Sprintf("%s\nAnswered by %s: %s", asked.Text, asked.Answer.Author, asked.Answer.Text)
				b.Answers = append(b.Answers, exchange)
			}
		}
		return b, nil
	})
	if err != nil {
		return b, err
	}
	b.Context, err = packFor(ctx, p, a)
	if err != nil {
		return b, err
	}
	b.Env = append(engine.WorkspaceEnv(p, p.Dir, a.Issue), caller.RunnerVariable+"="+string(r.record.Process))
	b.ProjectText, err = r.projectText(a.Role)
	return b, err
}

// packFor renders the issue's pack. A worker's has the state of its worktree too. A reviewer's does not, since the
// reviewer is to read the commit and not the worker's files.
func packFor(ctx context.Context, p *engine.Project, a attempt.Attempt) (string, error) {
	const budget = 16 << 10
	if a.Role == attempt.Review {
		pack, err := journaling.Pack(ctx, p, string(a.Issue), journal.Full, budget)
		return pack.Text, err
	}
	pack, err := journaling.Context(ctx, p, string(a.Issue), budget)
	return pack.Text, err
}

// Preview says where an issue's worker would run, and with what environment. It changes nothing.
func (r *Run) Preview(ctx context.Context, id todo.ID) (attempt.Briefing, error) {
	return engine.Read(ctx, r.p, func(t *engine.Txn) (attempt.Briefing, error) {
		issue, _ := t.Issues().Get(id)
		dir := cmp.Or(r.p.RootOf(issue.Workspace), workspaces.PathOfNew(r.p, &issue))
		a := attempt.Attempt{Issue: id, Number: len(t.Attempts().Of(id)) + 1, Name: r.name() + "-1"}
		b := attempt.Briefing{Attempt: a, Dir: dir, Check: t.Setting(engine.CheckKey)}
		b.Env = engine.WorkspaceEnv(r.p, dir, id)
		return b, nil
	})
}

// projectText reads what the project adds to a prompt. It comes from the worktree in which the run was started, and
// never from the agent's own, where a worker could write its reviewer's instructions.
func (r *Run) projectText(role attempt.Role) (string, error) {
	name := filepath.Join(".tandem", "worker.md")
	if role == attempt.Review {
		name = filepath.Join(".tandem", "reviewer.md")
	}
	file, err := os.Open(filepath.Join(r.p.TopDir(), name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	const longest = 64 << 10
	return text.Read(name, file, longest)
}
