package e2e_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/tdtest"
)

func TestAConflictCanBeLeftForAWorkerThatOnlyEditsFiles(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	there := repo.In(repo.TD("workspace", "new", "dates", "--json").Get("path").String())
	there.Commit("dates.go", "theirs\n")
	repo.Commit("dates.go", "ours\n")
	repo.Commit("other.go", "merges cleanly\n")

	project, err := coord.Open(coord.Options{Dir: repo.Path("."), Env: repo.Command("git").Env})
	if err != nil {
		t.Fatal(err)
	}
	synced, err := project.Workspaces().Sync(t.Context(), coord.SyncRequest{Workspace: "dates", LeaveConflicts: true})
	if err != nil || synced[0].Outcome != coord.SyncConflict {
		t.Fatalf("got %+v, %v", synced, err)
	}
	if marked, err := os.ReadFile(there.Path("dates.go")); err != nil || !strings.HasPrefix(string(marked), "<<<<<<<") {
		t.Fatalf("the conflict is not marked: %q, %v", marked, err)
	}

	there.Commit("dates.go", "both\n")
	if merged := there.Git("rev-parse", "HEAD^2"); merged != repo.Git("rev-parse", "main") {
		t.Errorf("the commit merged %s, and not main", merged)
	}
}
