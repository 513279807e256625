//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestTenWorkspacesAndTenLandingsAtOnce(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	made := make([]tdtest.Result, 10)
	for n := range made {
		repo.Create(fmt.Sprint("Task ", n))
	}
	var racers sync.WaitGroup
	for n := range made {
		racers.Go(func() { made[n] = repo.Try("workspace", "new", "--next", "--json") })
	}
	racers.Wait()

	issues := map[string]bool{}
	for _, result := range made {
		id := result.Get("issue").String()
		if issues[id] = true; id == "" {
			t.Fatalf("no workspace: %s", result)
		}
		worker := repo.In(result.Get("path").String()).With("TD_SESSION_ID=" + id)
		worker.Commit(id, "work")
		worker.TD("review", id)
	}
	if len(issues) != len(made) {
		t.Fatalf("%d workspaces got %d different issues", len(made), len(issues))
	}

	repo.Person().TD("approve", "--all")
	// Making the directory fails if two checks ever overlap.
	repo.TD("config", "set", "land.check", `busy="$TD_MAIN_WORKTREE/../busy"; mkdir "$busy" && sleep 0.05 && rmdir "$busy"`)
	for id := range issues {
		racers.Go(func() {
			if result := repo.Try("land", id, "--rm", "--json"); !result.Get("workspace.removed").Bool() {
				t.Errorf("%s did not land and go: %s", id, result)
			}
		})
	}
	racers.Wait()
	if landed := strings.Fields(repo.Git("ls-files", "td-*")); len(landed) != len(issues) {
		t.Errorf("main has %v, want a file for each of %d issues", landed, len(issues))
	}
}

// Each layout is a script that starts beside a repository called origin, and
// leaves a checkout of main at "my app/main".
func TestTheWholeFlowInEveryLayout(t *testing.T) {
	t.Parallel()
	const fill = ` && cd "my app/main" && git commit -q --allow-empty -m Start`
	const clone = `git clone -q origin "my app/main" && cd "my app/main" && `
	for name, layout := range map[string]struct{ script, needs string }{
		"worktreeConfig":     {script: clone + "git config extensions.worktreeConfig true"},
		"sparse index":       {script: clone + "git sparse-checkout set --sparse-index src"},
		"split index":        {script: clone + "git config core.splitIndex true && git update-index --split-index"},
		"many files":         {script: clone + "git config feature.manyFiles true"},
		"shared and packed":  {script: `git clone -q --shared origin "my app/main" && git -C "my app/main" pack-refs --all`},
		"bare":               {script: `git clone -q --bare origin "my app/.bare" && git -C "my app/.bare" worktree add -q ../main`},
		"submodule":          {script: `git init -q "my app" && git -C "my app" -c protocol.file.allow=always submodule add -q "$PWD/origin" main`},
		"separate git dir":   {script: `git clone -q --separate-git-dir app.git origin "my app/main"`},
		"SHA-256":            {script: `git init -q -b main --object-format=sha256 "my app/main"` + fill},
		"reftable":           {`git init -q -b main --ref-format=reftable "my app/main"` + fill, "git init -h 2>&1 | grep ref-format"},
		"relative worktrees": {clone + "git config worktree.useRelativePaths true", "git worktree add -h 2>&1 | grep relative-paths"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := tdtest.New(t)
			if layout.needs != "" && home.Run("sh", "-c", layout.needs).Stdout == "" {
				t.Skip("this git is too old for it")
			}
			home.Git("init", "-q", "-b", "main", "origin")
			home.In("origin").Commit("docs/guide", "outside the sparse cone")
			home.Must("sh", "-c", layout.script)
			wholeFlow(t, home.In("my app/main"))
		})
	}
}

func wholeFlow(t *testing.T, main tdtest.Shell) {
	t.Helper()
	main.TD("init")
	main.TD("config", "set", "land.check", "test -f 'src/a file'")
	var ids []string
	var workers []tdtest.Shell
	for _, name := range []string{"one", "two"} {
		id := main.Create("Task " + name)
		worker := main.In(main.TD("workspace", "new", name, "--next", "--json").Get("path").String()).With("TD_SESSION_ID=" + name)
		worker.TD("next", "--claim")
		worker.Write("src/a file", name)
		ids, workers = append(ids, id), append(workers, worker)
	}
	if got := main.TD("conflicts", "--json").Get("#.kind").Raw; got != `["conflict"]` {
		t.Errorf("forecast: got %s, want one conflict", got)
	}
	for n, worker := range workers {
		worker.Commit("src/a file", ids[n])
		worker.TD("review", ids[n])
	}
	reviewer := main.Person()
	reviewer.TD("approve", "--all")
	if got := reviewer.Try("land", "--all", "--rm", "--json"); !got.Get("0.workspace.removed").Bool() || got.Get("1.error.code").String() != "merge_conflict" {
		t.Fatalf("want one landing and one conflict: %s", got)
	}
	workers[1].Git("merge", "-X", "ours", "main")
	workers[1].TD("review", ids[1])
	if patch := reviewer.TD("diff", ids[1]).Stdout; !strings.Contains(patch, "+"+ids[1]) {
		t.Errorf("the diff lacks the work: %s", patch)
	}
	reviewer.TD("approve", ids[1])
	reviewer.TD("land", ids[1], "--squash", "--rm")
	if got := main.Must("cat", "src/a file").Stdout; !strings.Contains(got, ids[1]) {
		t.Errorf("the checkout has %q", got)
	}
	if left := main.Git("status", "--porcelain") + main.Git("branch", "--list", "one", "two"); left != "" {
		t.Errorf("left behind: %s", left)
	}
}
