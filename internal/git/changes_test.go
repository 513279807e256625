package git_test

import (
	"os"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func TestChangesUnderEveryIndexFormat(t *testing.T) {
	for name, setting := range map[string][]string{
		"many files":   {"config", "feature.manyFiles", "true"},
		"split index":  {"config", "core.splitIndex", "true"},
		"sparse index": {"sparse-checkout", "set", "--sparse-index", "src"},
		"autocrlf":     {"config", "core.autocrlf", "true"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := gittest.Init(t)
			dir.Commit("docs/far", "away\n")
			dir.Git(setting...)
			since := dir.Commit("src/touched", "same\r\n")
			latest := dir.Commit("src/naïve file", "1\n2\n")
			dir.Write("README", "changed\n")
			dir.Write("src/new/untracked", "")
			dir.Write(".git/info/exclude", "ignored\n")
			dir.Write("src/ignored", "")
			check(os.Chtimes(dir.Sub("src/touched").Path, time.Time{}, time.Unix(1, 0)))
			index := dir.Read(".git/index")

			repo := must(git.Discover(dir.Path, append(gittest.Env(), "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere")))
			equal(t, "DirtyFiles", must(repo.DirtyFiles(t.Context(), repo.Here)), []string{"README", "src/new/untracked"})
			equal(t, "ChangesSince", must(repo.ChangesSince(t.Context(), repo.Here, since)), git.Changes{
				Commits:   []git.Commit{{Hash: latest, Subject: "Change src/naïve file"}},
				Files:     []string{"README", "src/naïve file", "src/new/untracked"},
				Additions: 3, Deletions: 1,
			})
			equal(t, "commits since the start", len(must(repo.ChangesSince(t.Context(), repo.Here, "")).Commits), 4)
			equal(t, "index untouched", dir.Read(".git/index") == index, true)
		})
	}
}
