//go:build unix

package team

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// The doomed clone's agents hang once it has done a few issues, so that it dies with work and a review in hand. They
// end with their machine, which is up for as long as a file exists.
const (
	hangIfDoomed = `if test -n "$DOOMED" && test $(ls $DOOMED | grep -c did-) -ge 3; then
			touch $DOOMED/hung-$TD_SESSION_ID; while test -e $DOOMED/up; do sleep 0.2; done; exit 1
		fi
		test -z "$DOOMED" || touch $DOOMED/did-$TD_SESSION_ID; `
	worker = hangIfDoomed + `echo work >> $TD_ISSUE.txt`
	// The reviewer sends some issues back once, so that rework crosses clones too.
	reviewer = hangIfDoomed + `case $TD_ISSUE-$(wc -l < $TD_ISSUE.txt | tr -d ' ') in
		*[01]-1) td reject --reason 'needs more';; *) td approve;; esac`
)

func TestThreeClonesDrainOneBacklogWhileOneIsKilled(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	url := scratchdb.URL(server.Port, database)
	clones := newTeam(t, url, url, url)
	clones[0].TD("config", "set", "review.policy", "strict")
	var ids []string
	for n := range 60 {
		var flags []string
		if n%10 == 9 {
			flags = []string{"--depends-on", ids[n-1]}
		}
		ids = append(ids, clones[0].Create(fmt.Sprint("Issue ", n), flags...))
	}

	doomedID := clones[2].TD("team", "status", "--json").Get("clone").Str
	traces := t.TempDir()
	up := filepath.Join(traces, "up")
	must(t, os.WriteFile(up, nil, 0o644))
	drain := []string{"-j", "2", "--agent-command", worker, "--reviewer-command", reviewer}
	doomed := startRun(t, clones[2].With("DOOMED="+traces), drain...)
	survivors := []*run{startRun(t, clones[0], drain...), startRun(t, clones[1], drain...)}

	doomed.await(func() bool {
		hung, _ := filepath.Glob(filepath.Join(traces, "hung-*"))
		return len(hung) >= 2
	})
	doomed.signal(syscall.SIGKILL)
	must(t, os.Remove(up))
	for _, survivor := range survivors {
		// This stands for minutes of silence. A lease short enough to wait for could end for the living on a busy machine.
		// It is repeated, since a command of the dead clone may have been on its way.
		for !survivor.hasEnded() {
			must(t, server.Exec(database, "DELETE FROM tandem.leases WHERE clone = '"+doomedID+"'"))
			time.Sleep(time.Second)
		}
		survivor.requireSuccess()
	}
	clones[0].Git("fetch", "-q")
	for _, id := range ids {
		requireLandedOnce(t, clones[0], id)
	}
	for i, clone := range clones[:2] {
		left := clone.Git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/tandem/submitted")
		if left != "refs/heads/main" || strings.Contains(clone.Git("worktree", "list"), "\n") {
			why := clone.Try("workspace", "prune", "--dry-run")
			t.Errorf("%s is left with:\n%s\n%s\n%s", clone.Dir, left, why, &survivors[i].stderr)
		}
	}
}

// requireLandedOnce checks that the remote has exactly the commit that an independent reviewer approved.
func requireLandedOnce(t *testing.T, clone tdtest.Shell, id string) {
	t.Helper()
	shown := clone.TD("show", id, "--json")
	approvals := strings.Count(shown.Stdout, `"decision":"approved","independence":"independent"`)
	// Another clone may see the push, and record it, before the one that made it does.
	landings := strings.Count(shown.Stdout, "landed on ") + strings.Count(shown.Stdout, "found already merged into ")
	if shown.Get("landing").String() != "landed" || approvals != 1 || landings != 1 {
		t.Fatalf("%s\n%s", shown, clone.TD("run", "log", id))
	}
	file := id + ".txt"
	commit := shown.Get("submission.commit").String()
	if clone.Git("rev-parse", "origin/main:"+file) != clone.Git("rev-parse", commit+":"+file) {
		t.Errorf("the remote has other work for %s than was approved", id)
	}
	added := clone.Git("log", "--no-merges", "--diff-filter=A", "--format=%h", "origin/main", "--", file)
	if strings.Contains(added, "\n") {
		t.Errorf("%s was added by several commits: %s", file, added)
	}
}
