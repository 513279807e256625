package landings

import (
	"context"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// stopSharing deletes the refs by which a team's landed work travelled. If that fails, the next landing tries again.
func stopSharing(ctx context.Context, p *engine.Project) {
	if !p.InTeam() {
		return
	}
	err := deleteSpentRefs(ctx, p)
	if err != nil {
		// The remote refuses if another clone is deleting the same refs at this moment.
		err = deleteSpentRefs(ctx, p)
	}
	if err != nil {
		p.Notify("the remote still has refs to work that has landed: " + err.Error())
	}
}

func deleteSpentRefs(ctx context.Context, p *engine.Project) error {
	var layout *engine.Layout
	spent, err := engine.Peek(ctx, p, func(t *engine.Txn) (spent []store.PushedWork, _ error) {
		layout = t.Layout()
		for _, pushed := range t.PushedWork().All() {
			issue, _ := t.Issues().Get(pushed.Issue)
			// Work that was only marked as landed may be nowhere else.
			if issue.Landing == todo.Landed && !presentRecord(t, &issue).Unverified {
				spent = append(spent, pushed)
			}
		}
		return spent, nil
	})
	if err != nil || len(spent) == 0 {
		return err
	}
	upstream, err := layout.TeamUpstream(ctx, spent[0].Worktree)
	if err != nil {
		return err
	}
	commits := map[string][]string{}
	for _, pushed := range spent {
		commits[string(pushed.Issue)] = pushed.Kept
	}
	if err := p.Repo.StopSharing(ctx, upstream.Remote, commits); err != nil {
		return err
	}
	_, err = engine.Write(ctx, p, "land", func(t *engine.Txn) (struct{}, error) {
		for _, pushed := range spent {
			now, _ := t.PushedWork().Get(pushed.Issue)
			if now.Commit == pushed.Commit {
				t.PushedWork().Delete(pushed.Issue)
			}
		}
		return struct{}{}, nil
	})
	return err
}
