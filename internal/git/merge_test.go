package git_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

// gitMerges runs the real `git merge` in a checkout, and reports whether it was clean.
func gitMerges(t *testing.T, dir gittest.Dir, branch string) bool {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", "merge", "--no-edit", branch)
	cmd.Dir, cmd.Env = dir.Path, gittest.Env()
	return cmd.Run() == nil
}

func TestMergesAndForecastsAgreeWithGitMerge(t *testing.T) {
	type dir = gittest.Dir
	const file = "sub/dir/f"
	for name, c := range map[string]struct {
		setUp      func(main dir)
		later      func(main, side dir)
		ours, side int // the line that each edits
		clean      bool
	}{
		"union": {
			setUp: func(main dir) { main.Commit(".gitattributes", "f merge=union\r\n") }, ours: 1, side: 1, clean: true,
		},
		"never merged": {
			setUp: func(main dir) { main.Commit(".gitattributes", "f -merge\n") }, ours: 1, side: 9,
		},
		"a nested file overrides a macro": {
			setUp: func(main dir) {
				main.Commit(".gitattributes", "[attr]lock -merge\nf lock\n")
				main.Commit("sub/.gitattributes", "dir/f merge=union\n")
			}, ours: 1, side: 1, clean: true,
		},
		"info/attributes": {
			setUp: func(main dir) { main.Write(".git/info/attributes", "f binary\n") }, ours: 1, side: 9,
		},
		"a driver that is an ignored script in the checkout": {
			setUp: func(main dir) {
				main.Commit(".gitignore", "tools/\n")
				main.Commit("sub/.gitattributes", "f merge=joined\n")
				main.Write("sub/tools/join", "#!/bin/sh\ncat \"$2\" >>\"$1\"\n")
				main.Git("config", "merge.joined.driver", "sub/tools/join %A %B")
			}, ours: 1, side: 1, clean: true,
		},
		"a driver that refuses": {
			setUp: func(main dir) {
				main.Commit(".gitattributes", "f merge=never\n")
				main.Git("config", "merge.never.driver", "false")
			}, ours: 1, side: 9,
		},
		"the base gained the attribute after the fork": {
			later: func(main, _ dir) { main.Commit(".gitattributes", "f merge=union\n") }, ours: 1, side: 1, clean: true,
		},
		"only the work has the attribute": {
			later: func(_, side dir) { side.Commit(".gitattributes", "f merge=union\n") }, ours: 1, side: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			main := gittest.Init(t)
			main.Commit(file, lines(0, ""))
			if c.setUp != nil {
				c.setUp(main)
			}
			side := main.Worktree("side")
			if c.later != nil {
				c.later(main, side)
			}
			tip, work := main.Commit(file, lines(c.ours, "ours")), side.Commit(file, lines(c.side, "theirs"))

			before := fingerprint(main.Sub("..").Path)
			want := map[bool]string{true: "false", false: "true"}[c.clean]
			equal(t, "forecast", forecast(t, side), []string{"side . " + file + " " + want})
			equal(t, "files after the forecast", fingerprint(main.Sub("..").Path), before)

			merge := must(open(t, side).Merge(t.Context(), git.Base{Tip: tip}, work))
			equal(t, "our merge is clean", len(merge.Conflicts) == 0, c.clean)
			equal(t, "git's merge is clean", gitMerges(t, main, "side"), c.clean)
			if c.clean {
				equal(t, "tree", merge.Tree, main.Git("rev-parse", "HEAD^{tree}"))
			}
		})
	}
}

func TestUnrelatedWorkIsNotMerged(t *testing.T) {
	main := gittest.Init(t)
	tip := main.Git("rev-parse", "HEAD")
	pages := main.Worktree("pages")
	pages.Git("checkout", "--orphan", "unrelated")
	work := pages.Commit("index.html", "")
	repo := open(t, main)

	_, err := repo.Merge(t.Context(), git.Base{Tip: tip}, work)
	equal(t, "names the cause", strings.Contains(err.Error(), "no history in common"), true)
	equal(t, "held", must(repo.Holds(t.Context(), git.Base{Tip: tip}, work)), false)
	equal(t, "forecast", forecast(t, main), nil)
}

func TestAFailedMergeIsNotBlamedOnTheVersionOfGit(t *testing.T) {
	main := gittest.Init(t)
	_, err := open(t, main).Merge(t.Context(), git.Base{Tip: main.Git("rev-parse", "HEAD")}, strings.Repeat("1", 40))
	equal(t, "code", fault.From(err).Code, fault.Git)
	equal(t, "hint", fault.From(err).Hint, "")
}

func TestRefsAreReadThroughSymbolicLinks(t *testing.T) {
	main := gittest.Init(t)
	main.Git("branch", "packed")
	main.Git("pack-refs", "--all")
	packed, loose := main.Git("rev-parse", "HEAD"), main.Commit("f", "")
	for _, name := range []string{"refs", "packed-refs"} {
		check(os.Rename(main.Sub(".git/"+name).Path, main.Sub("../"+name).Path))
		check(os.Symlink(main.Sub("../"+name).Path, main.Sub(".git/"+name).Path))
	}
	repo := open(t, main)
	equal(t, "loose", must(repo.BranchTip(t.Context(), "main")), loose)
	equal(t, "packed", must(repo.BranchTip(t.Context(), "packed")), packed)
	equal(t, "absent", must(repo.BranchTip(t.Context(), "absent")), "")
}

func TestTheCallersPathspecSettingIsIgnored(t *testing.T) {
	main := gittest.Init(t)
	main.Commit(".gitignore", ".env\n")
	main.Commit(".worktreeinclude", ".env\n")
	main.Write(".env", "")
	side := open(t, main.Worktree("side")).Here
	repo := must(git.Discover(main.Path, append(gittest.Env(), "GIT_LITERAL_PATHSPECS=1")))
	equal(t, "copied", must(repo.CopyIncluded(t.Context(), repo.Here, side)), []string{".env"})
}
