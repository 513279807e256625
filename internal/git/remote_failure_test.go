package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

func TestFailedPushesAreToldApart(t *testing.T) {
	const refspec = "!\tabc:refs/heads/main\t"
	for _, c := range []struct {
		report, printed string
		want            RemoteFailure
		code            fault.Code
	}{
		{refspec + "[rejected] (fetch first)\nDone", "hint: pull", LostRace, fault.Conflict},
		{refspec + "[rejected] (stale info)", "", LostRace, fault.Conflict},
		{
			refspec + "[remote rejected] (failed to update ref)",
			"remote: error: cannot lock ref 'refs/heads/main': is at 1 but expected 2", LostRace, fault.Conflict,
		},
		{refspec + "[remote rejected] (protected branch hook declined)", "remote: GH006", Refused, fault.Forbidden},
		{refspec + "[remote failure] (remote failed to report status)", "", AnswerLost, fault.OutcomeUnknown},
		{"", "fatal: the remote end hung up unexpectedly", AnswerLost, fault.OutcomeUnknown},
		{"", "Connection reset by peer\nfatal: Could not read from remote repository.", AnswerLost, fault.OutcomeUnknown},
		{"", "ssh: connect to host forge port 22: Connection refused", Unreachable, fault.Unreachable},
		{"", "fatal: unable to access 'https://forge/': Could not resolve host: forge", Unreachable, fault.Unreachable},
		{"", "git@forge: Permission denied (publickey).", NoAccess, fault.Forbidden},
		{"", "fatal: could not read Username for 'https://forge': terminal prompts disabled", NoAccess, fault.Forbidden},
	} {
		var err error = pushFailure(RemoteRef{"origin", "refs/heads/main"}, c.report, &failure{errors.New("exit"), c.printed})
		err = fmt.Errorf("landing: %w", err)
		if FailureOf(err) != c.want || !fault.Is(err, c.code) {
			t.Errorf("%q, %q: got failure %d, %s: %s", c.report, c.printed, FailureOf(err), fault.From(err).Code, err)
		}
	}
}

func TestOnlyAPushThatTimesOutIsInDoubt(t *testing.T) {
	late := &failure{cause: context.DeadlineExceeded}
	if got := pushFailure(RemoteRef{}, "", late).Failure; got != AnswerLost {
		t.Errorf("a push: failure %d", got)
	}
	if got := readFailure(RemoteRef{}, late).Failure; got != Unreachable {
		t.Errorf("a fetch: failure %d", got)
	}
}

func TestGistHasNoCredentials(t *testing.T) {
	for _, url := range []string{
		"https://me:hunter2@forge/app.git", "https://hunter2@forge/app.git", "https://me:a@b/hunter2@forge/app.git",
		"https://forge/app.git?token=hunter2", "ssh://me:hunter2@forge/app.git",
	} {
		said := gist("fatal: unable to access '" + url + "': no")
		if strings.Contains(said, "hunter2") || !strings.Contains(said, "://forge/app.git'") {
			t.Errorf("%s became %q", url, said)
		}
	}
}

func TestUpstreamOf(t *testing.T) {
	config := settings{
		"remote.origin.url":   {"a"},
		"remote.origin.fetch": {"+refs/heads/*:refs/remotes/origin/*"},
		"remote.Team.url":     {"b"},
		"remote.Team.fetch":   {"+refs/tags/*:refs/tags/*", "refs/heads/trunk:refs/remotes/theirs"},
		"branch.main.remote":  {"Team"},
		"branch.main.merge":   {"refs/heads/trunk"},
		"branch.next.remote":  {"Team"},
		"branch.next.merge":   {"refs/heads/next"},
		"branch.topic.remote": {"."},
		"branch.topic.merge":  {"refs/heads/main"},
	}
	for branch, want := range map[string]Upstream{
		"main":  {RemoteRef: RemoteRef{"Team", "refs/heads/trunk"}, Name: "theirs"},
		"next":  {RemoteRef: RemoteRef{"Team", "refs/heads/next"}, Name: "Team/next"},
		"topic": {RemoteRef: RemoteRef{"origin", "refs/heads/topic"}, Name: "origin/topic"},
		"a/b.c": {RemoteRef: RemoteRef{"origin", "refs/heads/a/b.c"}, Name: "origin/a/b.c"},
	} {
		if got := config.upstreamOf(branch); got != want {
			t.Errorf("%s follows %+v, want %+v", branch, got, want)
		}
	}
	if got := (settings{}).upstreamOf("main"); got != (Upstream{}) {
		t.Errorf("with no remote, main follows %+v", got)
	}
}
