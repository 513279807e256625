package git_test

import (
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func TestATitleIsOneCleanLineAndNeverATrailer(t *testing.T) {
	for title, subject := range map[string]string{
		"fix: parse dates":                          "fix: parse dates",
		"Fix \x1b[2J it\n\nCo-authored-by: X <x@x>": "Fix \ufffd[2J it Co-authored-by: X <x@x>",
		"Signed-off-by: X <x@x>":                    "td-1: Signed-off-by: X <x@x>",
		"--- a/file":                                "td-1: --- a/file",
	} {
		equal(t, title, git.SquashMessage("td-1", title, nil).String(), subject+"\n\nIssue: td-1")
	}
	equal(t, "merge", git.MergeMessage("td-1", "a\r\n\x1bb").String(), "Merge td-1: a \ufffdb\n\nIssue: td-1")
}

func TestASquashKeepsBodiesAndTrailers(t *testing.T) {
	const signed = "Signed-off-by: A <a@example.com>"
	main := gittest.Init(t)
	var commits []git.Commit
	for _, message := range []string{
		"One\n\nWhy.\n---\nMore.\n\n" + signed + "\nCo-authored-by: B\n <b@example.com>",
		"Two",
		"Three\n\n" + signed + "\nIssue: td-1",
		"Four\n\n(cherry picked from commit 1234567)\n" + signed,
	} {
		main.Git("commit", "--allow-empty", "--message", message)
		commits = append(commits, git.Commit{Hash: main.Git("rev-parse", "HEAD")})
	}
	squash := git.SquashMessage("td-1", "Title", must(open(t, main).Messages(t.Context(), commits))).String()

	const trailers = signed + "\nCo-authored-by: B <b@example.com>\nIssue: td-1"
	equal(t, "message", squash, "Title\n\n* One\n\n  Why.\n  ---\n  More.\n\n* Two\n* Three\n* Four\n\n"+
		"  (cherry picked from commit 1234567)\n  "+signed+"\n\n"+trailers)
	main.Write("message", squash+"\n")
	equal(t, "trailers as git sees them", main.Git("interpret-trailers", "--parse", "message"), trailers)
}
