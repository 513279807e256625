package git_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

func TestALeaseNeverOverwritesSomeoneElsesCommit(t *testing.T) {
	origin, clone := gittest.Init(t), gittest.Init(t)
	clone.Git("remote", "add", "origin", origin.Path)
	first, second := clone.Commit("f", "1"), clone.Commit("f", "2")
	repo, ref := open(t, clone), git.RemoteRef{Remote: "origin", Ref: "refs/tandem/work"}
	for _, step := range []struct {
		name, commit string
		lease        *git.Lease
		want         git.RemoteFailure
		tip          string
	}{
		{"create", second, &git.Lease{}, 0, second},
		{"create what exists", first, &git.Lease{}, git.LostRace, second},
		{"go back with no lease", first, nil, git.LostRace, second},
		{"go back with a lease", first, &git.Lease{At: second}, 0, first},
		{"delete what has moved", "", &git.Lease{At: second}, git.LostRace, first},
		{"delete", "", &git.Lease{At: first}, 0, ""},
	} {
		err := repo.Push(t.Context(), git.Push{To: ref, Commit: step.commit, Lease: step.lease})
		listed, listErr := repo.RemoteTip(t.Context(), ref, git.NeverPrompt)
		if git.FailureOf(err) != step.want || listed != step.tip || listErr != nil {
			t.Fatalf("%s: %v; the remote has %q (%v)", step.name, err, listed, listErr)
		}
		fetched, err := repo.Fetch(t.Context(), git.Fetch{From: ref, Into: "refs/tandem/theirs"})
		if fetched != step.tip || (git.FailureOf(err) == git.NoSuchRef) != (step.tip == "") {
			t.Fatalf("%s: fetched %q, %v", step.name, fetched, err)
		}
	}
}

func TestFailuresOverHTTPShowNoCredentials(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="forge"`)
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	clone := gittest.Init(t)
	commit := clone.Commit("f", "1")
	repo, ref := open(t, clone), git.RemoteRef{Remote: "origin", Ref: "refs/heads/main"}
	try := func(user string, want git.RemoteFailure) {
		t.Helper()
		clone.Git("config", "remote.origin.url", "http://"+user+server.Listener.Addr().String()+"/app.git")
		_, fetchErr := repo.Fetch(t.Context(), git.Fetch{From: ref, Into: "refs/tandem/theirs"})
		for _, err := range []error{fetchErr, repo.Push(t.Context(), git.Push{To: ref, Commit: commit})} {
			if git.FailureOf(err) != want || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("as %q: failure %d, want %d: %v", user, git.FailureOf(err), want, err)
			}
		}
	}
	try("", git.NoAccess)
	try("hunter2@", git.NoAccess)
	try("me:hunter2@", git.NoAccess)
	server.Close()
	try("me:hunter2@", git.Unreachable)
}

func TestSharedWorkArrivesWithNoRefUntilItIsWithdrawn(t *testing.T) {
	origin, mine, theirs := gittest.Init(t), gittest.Init(t), gittest.Init(t)
	mine.Git("remote", "add", "origin", origin.Path)
	theirs.Git("remote", "add", "origin", origin.Path)
	commit, refsBefore := mine.Commit("f", "1"), theirs.Git("for-each-ref")
	ctx, sharer, reader := t.Context(), open(t, mine), open(t, theirs)
	if err := errors.Join(sharer.ShareWork(ctx, "origin", "g", commit), reader.FetchWork(ctx, "origin", "g", commit)); err != nil {
		t.Fatal(err)
	}
	if has, err := reader.HasCommit(ctx, commit); !has || theirs.Git("for-each-ref") != refsBefore {
		t.Errorf("has the commit: %t (%v); refs: %s", has, err, theirs.Git("for-each-ref"))
	}
	if err := sharer.StopSharing(ctx, "origin", map[string][]string{"g": {commit}}); err != nil {
		t.Fatal(err)
	}
	if err := reader.FetchWork(ctx, "origin", "g", commit); git.FailureOf(err) != git.NoSuchRef {
		t.Errorf("fetching it again: %v", err)
	}
}
