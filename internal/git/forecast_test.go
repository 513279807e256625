package git_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

// lines is a file of nine lines, in which line n says something else.
func lines(n int, text string) string {
	all := strings.Split("1 2 3 4 5 6 7 8 9 ", " ")
	if n > 0 {
		all[n-1] = text
	}
	return strings.Join(all, "\n")
}

// forecast compares all worktrees, with the main one as the base of the others.
func forecast(t testing.TB, dir gittest.Dir) []string {
	t.Helper()
	found, _ := forecastMerging(t, dir, git.Merging{})
	return found
}

func forecastMerging(t testing.TB, dir gittest.Dir, how git.Merging) ([]string, git.Outcomes) {
	t.Helper()
	repo := open(t, dir)
	var sides []git.Side
	var pairs []git.Pair
	for i, w := range must(repo.Worktrees()) {
		sides = append(sides, git.Side{Worktree: w, Head: must(repo.Head(t.Context(), w))})
		for j := range i {
			sides[i].Base.Tip = sides[0].Head
			pairs = append(pairs, git.Pair{A: i, B: j, OntoBase: j == 0})
		}
	}
	collisions, outcomes, err := repo.Forecast(t.Context(), sides, pairs, how)
	check(err)
	var found []string
	for _, c := range collisions {
		found = append(found, fmt.Sprint(sides[c.A].Worktree.ID, " ", sides[c.B].Worktree.ID, " ", c.Path, " ", c.Conflict))
	}
	return found, outcomes
}

// fingerprint sums up every file under dir.
func fingerprint(dir string) map[string]string {
	files := map[string]string{}
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(must(os.ReadFile(path)))
		}
		return err
	}))
	return files
}

func TestForecast(t *testing.T) {
	type dir = gittest.Dir
	for name, c := range map[string]struct {
		work func(main, a, b dir)
		want []string
	}{
		"apart": {func(_, a, b dir) { a.Commit("f", "a"); b.Write("g", "b") }, nil},
		"committed against uncommitted": {
			func(_, a, b dir) { a.Commit("f", lines(1, "a")); b.Write("f", lines(1, "b")) }, []string{"b a f true"},
		},
		"far apart in one file": {
			func(_, a, b dir) { a.Write("f", lines(1, "a")); b.Write("f", lines(9, "b")) }, []string{"b a f false"},
		},
		"untracked on both sides": {
			func(_, a, b dir) { a.Write("new/:é *", "a"); b.Write("new/:é *", "b") }, []string{"b a new/:é * true"},
		},
		"deleted against edited": {
			func(_, a, b dir) { a.Git("rm", "f"); b.Write("f", lines(1, "b")) }, []string{"b a f true"},
		},
		"renamed against edited": {
			func(_, a, b dir) { a.Git("mv", "f", "g"); b.Write("f", lines(1, "b")) }, []string{"b a f false"},
		},
		"file against directory": {
			func(_, a, b dir) { a.Write("x", "a"); b.Write("x/y", "b") }, []string{"b a x true"},
		},
		"uncommitted in the base's checkout": {
			func(main, a, _ dir) { main.Write("f", lines(1, "m")); a.Write("f", lines(1, "a")) }, []string{"a . f true"},
		},
		"a peer that caught up with the base is not blamed": {
			func(main, a, b dir) {
				main.Commit("f", lines(1, "m"))
				b.Git("merge", "main")
				a.Commit("f", lines(1, "a"))
				a.Write("g", "same")
				b.Write("g", "same")
			}, []string{"a . f true", "b a g false"},
		},
		"stacked branches share commits, not changes": {
			func(_, a, b dir) { a.Commit("f", "a"); b.Git("merge", "a"); b.Commit("g", "b") }, nil,
		},
		"deleted by hand, with commits": {
			func(_, a, b dir) { a.Commit("f", "a"); check(os.RemoveAll(a.Path)); b.Write("f", "b") }, []string{"b a f true"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			main := gittest.Init(t)
			main.Commit("f", lines(0, ""))
			main.Git("config", "core.splitIndex", "true")
			c.work(main, main.Worktree("a"), main.Worktree("b"))
			before := fingerprint(main.Sub("..").Path)
			equal(t, "forecast", forecast(t, main), c.want)
			equal(t, "files afterwards", fingerprint(main.Sub("..").Path), before)
		})
	}
}

func TestForecastMergesOnlyWhatHasChanged(t *testing.T) {
	main := gittest.Init(t)
	main.Commit("f", lines(0, ""))
	a, b, c := main.Worktree("a"), main.Worktree("b"), main.Worktree("c")
	a.Commit("f", lines(1, "a"))
	b.Write("f", lines(1, "b"))
	c.Write("f", lines(9, "c"))
	localAttributes := main.Sub(".git/info")

	var earlier git.Outcomes
	for _, step := range []struct {
		name              string
		do                func()
		merges, conflicts int
	}{
		{"at first", func() {}, 3, 1},
		{"with nothing changed", func() {}, 0, 1},
		{"after an edit", func() { c.Write("f", lines(1, "c")) }, 2, 3},
		{"after the base moved", func() { main.Commit("g", "landed") }, 0, 3},
		{"with the base's attributes", func() { main.Commit(".gitattributes", "f merge=union\n") }, 3, 0},
		{"with the clone's attributes", func() { localAttributes.Write("attributes", "f merge=mine\n") }, 3, 3},
		{"with a driver", func() { main.Git("config", "merge.mine.driver", "true") }, 3, 0},
	} {
		step.do()
		merges := -1
		var found []string
		how := git.Merging{Earlier: earlier, Progress: func(done, _ int) { merges = done }}
		found, earlier = forecastMerging(t, main, how)
		equal(t, "merges "+step.name, merges, step.merges)
		equal(t, "conflicts "+step.name, strings.Count(strings.Join(found, "\n"), "true"), step.conflicts)
	}
}

func TestForecastNeverGetsInGitsWay(t *testing.T) {
	main := gittest.Init(t)
	busy := main.Worktree("busy")
	main.Worktree("idle").Write("f", "idle")
	done := make(chan struct{})
	var watching sync.WaitGroup
	defer watching.Wait()
	defer close(done)
	watching.Go(func() {
		for {
			select {
			case <-done:
				return
			default:
				forecast(t, main)
			}
		}
	})
	for i := range 200 {
		busy.Commit("f", fmt.Sprint(i))
	}
	equal(t, "forecast", forecast(t, main), []string{"idle busy f true"})
}
