package planning

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/projects"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

func TestBacklogRanksAsIfItHadReadEverything(t *testing.T) {
	dir := t.TempDir()
	p, _, err := projects.Init(t.Context(), api.Options{Dir: dir, Env: []string{"HOME=" + dir, "TD_SESSION_ID=test"}})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		_, err := engine.Read(t.Context(), p, func(tx *engine.Txn) (struct{}, error) {
			var ids []todo.ID
			for n := range random.IntN(120) {
				issue := todo.Issue{
					ID: todo.ID(fmt.Sprintf("td-%03x%03x", random.IntN(4096), n)), Type: todo.Types()[random.IntN(8)],
					Priority: todo.Priorities()[random.IntN(3)], CreatedAt: time.Unix(random.Int64N(50), 0),
					Status: []todo.Status{todo.Open, todo.Open, todo.Open, todo.InProgress, todo.Blocked, todo.Closed}[random.IntN(6)],
				}
				if n > 0 && random.IntN(4) == 0 {
					issue.DependsOn = []todo.ID{ids[random.IntN(n)]}
				}
				if n > 0 && random.IntN(3) == 0 {
					issue.Parent = ids[random.IntN(min(n, 1+int(seed)))] // few parents for the first seeds, so many siblings
				}
				tx.Issues().Put(issue)
				ids = append(ids, issue.ID)
			}
			var got []*todo.Issue
			for _, issue := range ReadBacklog(tx).InOrder() {
				got = append(got, issue)
			}
			// This picker looks up every relative of every issue, with none of the shortcuts.
			thorough := pickerFor(tx, nil)
			thorough.HeldBack = func(issue *todo.Issue) bool { return len(tx.HoldbacksOf(issue)) > 0 }
			want := thorough.Order(lists.Pointers(tx.Issues().Unsettled()))
			if got, want := lists.IDsOf(got), lists.IDsOf(want); !slices.Equal(got, want) {
				t.Errorf("seed %d: got\n%v\nwant\n%v", seed, got, want)
			}
			return struct{}{}, nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
