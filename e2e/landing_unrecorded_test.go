//go:build unix

package e2e

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/tdtest"
)

// forgetSubmissionRecords leaves a store as the first release wrote it, with only
// the two ends of each issue's latest submission.
func forgetSubmissionRecords(t *testing.T, repo tdtest.Shell) {
	t.Helper()
	s := store.New(store.Options{Dir: repo.Path(store.DirName)})
	err := s.Update(t.Context(), func(tx *store.Tx) error {
		for _, issue := range tx.Issues().All() {
			tx.Issues().PutSubmissions(issue.ID, nil)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// submitFrom submits one commit from a new workspace that starts at a branch.
func submitFrom(repo tdtest.Shell, name, from, file, content string) string {
	id := repo.Create(name)
	repo.TD("workspace", "new", name, "--issue", id, "--base", from)
	agent := repo.In("../repo-" + name).With("CODEX_THREAD_ID=" + name)
	agent.Commit(file, content)
	agent.TD("review", id)
	return id
}

func TestSubmissionsWithoutRecordsLandSafely(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	lower := submitFrom(repo, "lower", "main", "file", "one")
	upper := submitFrom(repo, "upper", "lower", "file", "two")
	rejected := submitFrom(repo, "rejected", "main", "bad", "one")
	onRejected := submitFrom(repo, "on-rejected", "rejected", "other", "one")
	repo.TD("reject", rejected, "--reason", "No")
	repo.TD("approve", lower, upper, onRejected)
	repo.TD("land", lower, "--squash")
	forgetSubmissionRecords(t, repo)

	repo.TD("land", upper, "--squash")
	if got := repo.Git("show", "main:file"); got != "two" {
		t.Errorf("main has %q of the upper issue", got)
	}
	refused := repo.Try("land", onRejected, "--json")
	if refused.ErrorCode() != "review_required" || !strings.Contains(refused.Stdout, rejected) {
		t.Errorf("work on a rejected commit: %s", refused)
	}
}
