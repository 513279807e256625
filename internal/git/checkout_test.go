package git_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func TestAFailedMoveIsUndoneWhateverItChanged(t *testing.T) {
	main := gittest.Init(t)
	main.Commit(".gitignore", "*.log\n")
	main.Commit(".gitattributes", "*.txt eol=crlf\n")
	for _, name := range []string{"becomes a directory", "becomes a file/inner", "becomes a link", "deleted/f"} {
		main.Commit(name, "old")
	}
	from := main.Commit("converted.txt", "old\r\n")
	side := main.Worktree("side")
	side.Git("rm", "-r", "becomes a directory", "becomes a file", "becomes a link", "deleted")
	check(os.Symlink("README", side.Sub("becomes a link").Path))
	for _, name := range []string{"becomes a directory/inner", "becomes a file", "new/deep/ignored.log"} {
		side.Write(name, "new")
	}
	side.Git("add", "--force", ".")
	to := side.Commit("converted.txt", "new\r\n")
	main.Write(".git/hooks/reference-transaction", "#!/bin/sh\n! grep -q refs/heads/main\n")
	files := func() map[string]string {
		all := fingerprint(main.Path)
		for path := range all {
			if strings.Contains(path, "/.git/") {
				delete(all, path)
			}
		}
		return all
	}
	before := files()

	move := git.Move{Branch: "main", From: from, To: to, Work: to}
	l := lander(t, main)
	equal(t, "says so", strings.Contains(l.Advance(t.Context(), move).Error(), "main, which is as it was"), true)
	equal(t, "files", files(), before)
	equal(t, "status", main.Git("status", "--short", "--ignored"), "")

	check(os.Remove(main.Sub(".git/hooks/reference-transaction").Path))
	check(l.Advance(t.Context(), move))
	equal(t, "status after landing", main.Git("status", "--short"), "")
}

func TestAPartlyWrittenFileIsPutBack(t *testing.T) {
	main, move := pendingMove(t)
	main.Write(".git/td-landing.json", `{"branch":"main","from":"`+move.From+`","to":"`+move.To+`"}`)
	main.Write("edited", "ne")
	main.Write("dir/added", "n")
	lander(t, main)
	equal(t, "status", main.Git("status", "--short"), "")
}

// The hook runs when the files are new and the branch is still old, and does what
// a `git commit` does that was already past its own use of the index's lock.
func TestACommitDuringAMoveTakesNoneOfIt(t *testing.T) {
	main, move := pendingMove(t)
	main.Write(".git/hooks/reference-transaction", `#!/bin/sh
[ "$1" = committed ] && grep -q ORIG_HEAD || exit 0
git commit -qam 'Everything' 2>/dev/null && exit
cp .git/index .git/seen
git update-ref refs/heads/main "$(git commit-tree -p HEAD -m Mine "$(GIT_INDEX_FILE=.git/seen git write-tree)")"
`)
	err := lander(t, main).Advance(t.Context(), move)
	equal(t, "to be tried again", errors.Is(err, git.ErrBranchMoved), true)
	equal(t, "the person's commit", main.Git("log", "-1", "--format=%s", "--name-only"), "Mine")
	equal(t, "status", main.Git("status", "--short"), "")
}

func TestAMoveHeedsWhatGitMergeHeeds(t *testing.T) {
	for cause, obstruct := range map[string]func(main gittest.Dir){
		"a merge is under way": func(main gittest.Dir) {
			main.Worktree("other").Commit("other", "")
			main.Git("merge", "--no-ff", "--no-commit", "other")
		},
		"no trusted signature": func(main gittest.Dir) { main.Git("config", "merge.verifySignatures", "true") },
		"another git command":  func(main gittest.Dir) { main.Write(".git/index.lock", "") },
	} {
		t.Run(cause, func(t *testing.T) {
			main, move := pendingMove(t)
			obstruct(main)
			err := lander(t, main).Advance(t.Context(), move)
			equal(t, err.Error(), strings.Contains(err.Error(), cause), true)
			equal(t, "tip", main.Git("rev-parse", "main"), move.From)
			equal(t, "file", main.Read("edited"), "old")
		})
	}
}

func TestThePostMergeHookRunsAsAfterGitMerge(t *testing.T) {
	main, move := pendingMove(t)
	main.Write(".git/hooks/post-merge",
		"#!/bin/sh\ngit add README && echo $1 $GIT_INDEX_FILE $(git rev-parse ORIG_HEAD HEAD) >.git/ran\nexit 1\n")
	check(lander(t, main).Advance(t.Context(), move))
	equal(t, "what it saw", main.Read(".git/ran"), "0 "+move.From+" "+move.To+"\n")
}

func TestWaitingForAnotherLandingIsSaid(t *testing.T) {
	main := gittest.Init(t)
	lander(t, main)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var said string
	_, err := open(t, main).Lander(ctx, func(message string) {
		said = message
		interrupt()
	})
	equal(t, "notice", said, "waiting for another landing to finish")
	equal(t, err.Error(), strings.HasPrefix(err.Error(), "interrupted while waiting for another landing"), true)
}
