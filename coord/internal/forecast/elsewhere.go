package forecast

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/store"
)

// pushedByOthers returns, as checkouts with no files, the unlanded work that other clones have pushed.
func pushedByOthers(ctx context.Context, p *engine.Project) ([]engine.Checkout, error) {
	if !p.InTeam() {
		return nil, nil
	}
	var layout *engine.Layout
	fetched, err := engine.Read(ctx, p, func(t *engine.Txn) (fetched []store.PushedWork, _ error) {
		layout = t.Layout()
		for _, pushed := range t.PushedWork().All() {
			issue, _ := t.Issues().Get(pushed.Issue)
			carriedOnHere := p.RootOf(engine.WorktreeOf(&issue)) != ""
			if issue.Settled() || carriedOnHere || !p.IsElsewhere(pushed.Worktree) {
				continue
			}
			failure, err := t.FetchWork(issue.ID, pushed.Worktree, pushed.Commit)
			if err != nil {
				return nil, err
			}
			if failure != nil {
				t.Warn("the forecast leaves out %s: %s", issue.ID, failure)
				continue
			}
			fetched = append(fetched, pushed)
		}
		return fetched, nil
	})
	if err != nil {
		return nil, err
	}
	var checkouts []engine.Checkout
	for _, pushed := range fetched {
		base, err := layout.Base(ctx, pushed.Worktree)
		if err != nil {
			return nil, err
		}
		// A branch here may have the same name as the one there.
		name := fmt.Sprintf("%s (%s)", cmp.Or(pushed.Branch, "HEAD"), pushed.Issue)
		checkouts = append(checkouts, engine.Checkout{
			Key: pushed.Worktree, Name: name, Branch: name, Head: pushed.Commit, Base: base,
		})
	}
	return checkouts, nil
}
