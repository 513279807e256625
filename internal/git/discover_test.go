package git_test

import (
	"errors"
	"os"
	"reflect"
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func open(t testing.TB, dir gittest.Dir) *git.Repo {
	t.Helper()
	return must(git.Discover(dir.Path, gittest.Env()))
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %+v, want %+v", what, got, want)
	}
}

// layouts builds each kind of repository, and returns one of its worktrees and
// the main root that all of them must report.
func layouts() map[string]func(*testing.T) (gittest.Dir, string) {
	after := func(args ...string) func(*testing.T) (gittest.Dir, string) {
		return func(t *testing.T) (gittest.Dir, string) {
			repo := gittest.Init(t)
			repo.Git(args...)
			return repo, repo.Path
		}
	}
	return map[string]func(*testing.T) (gittest.Dir, string){
		"packed refs":     after("pack-refs", "--all"),
		"worktreeConfig":  after("config", "extensions.worktreeConfig", "true"),
		"sparse checkout": after("sparse-checkout", "set", "src"),
		"old config syntax": func(t *testing.T) (gittest.Dir, string) {
			repo := gittest.Init(t)
			repo.Write(".git/config", "\ufeff"+repo.Read(".git/config")+"[branch.main]\r\nrebase\r\n")
			return repo, repo.Path
		},
		"SHA-256": func(t *testing.T) (gittest.Dir, string) {
			repo := gittest.Init(t, "--object-format=sha256")
			return repo, repo.Path
		},
		"separate git dir": func(t *testing.T) (gittest.Dir, string) {
			return gittest.Init(t, "--separate-git-dir=elsewhere"), ""
		},
		"shared clone": func(t *testing.T) (gittest.Dir, string) {
			origin := gittest.Init(t)
			origin.Git("clone", "--shared", ".", "../clone")
			return origin.Sub("../clone"), origin.Sub("../clone").Path
		},
		"bare": func(t *testing.T) (gittest.Dir, string) {
			origin := gittest.Init(t)
			origin.Git("clone", "--bare", ".", "../project/.bare")
			project := origin.Sub("../project")
			project.Write(".git", "gitdir: ./.bare\n")
			equal(t, "Here beside .bare", open(t, project).Here, git.Worktree{})
			project.Git("worktree", "add", "main")
			project.Sub("main").Git("sparse-checkout", "set", "src") // moves core.bare to config.worktree
			equal(t, "Bare", open(t, project).Bare, true)
			return project.Sub("main"), ""
		},
		"submodule": func(t *testing.T) (gittest.Dir, string) {
			super := gittest.Init(t)
			super.Git("-c", "protocol.file.allow=always", "submodule", "add", gittest.Init(t).Path, "lib")
			return super.Sub("lib"), super.Sub("lib").Path
		},
	}
}

func TestEveryLayoutReadsAsGitReadsIt(t *testing.T) {
	for name, build := range layouts() {
		t.Run(name, func(t *testing.T) {
			first, mainRoot := build(t)
			for _, dir := range []gittest.Dir{first, first.Worktree("linked")} {
				dir.Write("src/deep/file", "")
				repo := open(t, dir.Sub("src/deep"))
				equal(t, "MainRoot", repo.MainRoot, mainRoot)
				equal(t, "Root", repo.Here.Root, dir.Path)
				equal(t, "CommonDir", repo.CommonDir, dir.Git("rev-parse", "--path-format=absolute", "--git-common-dir"))
				equal(t, "Branch", must(repo.Branch(t.Context(), repo.Here)), dir.Git("branch", "--show-current"))
				equal(t, "Head", must(repo.Head(t.Context(), repo.Here)), dir.Git("rev-parse", "HEAD"))
				equal(t, "BranchExists", repo.BranchExists(t.Context(), "main"), true)
				equal(t, "BranchExists of a path", repo.BranchExists(t.Context(), "../../HEAD"), false)
				equal(t, "worktrees", len(must(repo.Worktrees())), 2)

				inside := must(git.Discover(repo.Here.GitDir, nil))
				equal(t, "from the git directory", []string{inside.CommonDir, inside.MainRoot, inside.Here.Root}, []string{repo.CommonDir, mainRoot, ""})
			}
		})
	}
}

func TestOutsideARepository(t *testing.T) {
	dir := gittest.Scratch(t)
	dir.Write("a/.git/stray", "")
	if _, err := git.Discover(dir.Sub("a").Path, []string{"GIT_CEILING_DIRECTORIES=" + dir.Path}); !errors.Is(err, git.ErrNotRepo) {
		t.Errorf("got %v, want ErrNotRepo", err)
	}
}

func TestUnbornAndDetachedHeads(t *testing.T) {
	dir := gittest.Scratch(t)
	dir.Git("init", "--initial-branch=trunk")
	repo := open(t, dir)
	equal(t, "unborn branch", must(repo.Branch(t.Context(), repo.Here)), "trunk")
	equal(t, "unborn head", must(repo.Head(t.Context(), repo.Here)), "")

	commit := dir.Commit("a", "")
	dir.Git("checkout", "--detach")
	equal(t, "detached branch", must(repo.Branch(t.Context(), repo.Here)), "")
	equal(t, "detached head", must(repo.Head(t.Context(), repo.Here)), commit)
}

func TestWorktreeKeepsItsIDWhereverItGoes(t *testing.T) {
	dir := gittest.Init(t)
	dir.Worktree("side")
	dir.Git("worktree", "move", "../side", "../moved")
	want := git.Worktree{ID: "side", Root: dir.Sub("../moved").Path, GitDir: dir.Sub(".git/worktrees/side").Path}
	equal(t, "moved by git", must(open(t, dir).Worktrees())[1], want)

	check(os.Symlink(want.Root, dir.Sub("../link").Path))
	equal(t, "through a link", open(t, dir.Sub("../link")).Here, want)

	dir.Write("../moved/.git", "gitdir: ../my repo/.git/worktrees/side\n")
	dir.Write(".git/worktrees/side/gitdir", "../../../../moved/.git\n")
	equal(t, "with relative paths", must(open(t, dir).Worktrees())[1], want)

	check(os.Rename(want.Root, dir.Sub("../by hand").Path))
	want.Missing = true
	equal(t, "moved by hand", must(open(t, dir).Worktrees())[1], want)
}

func BenchmarkDiscover(b *testing.B) {
	dir := gittest.Init(b).Worktree("side")
	for b.Loop() {
		open(b, dir)
	}
}
