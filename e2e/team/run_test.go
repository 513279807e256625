//go:build unix

package team

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// The doomed clone's agents hang once it has done a few issues, so that it dies with work and a review in hand.
const (
	hangIfDoomed = `if test -n "$DOOMED" && test $(ls $DOOMED | wc -l) -ge 3; then touch $DOOMED/hung-$$; exec sleep 600; fi
		test -z "$DOOMED" || touch $DOOMED/did-$$; `
	worker = hangIfDoomed + `echo work >> $TD_ISSUE.txt`
	// The reviewer sends some issues back once, so that rework crosses clones too.
	reviewer = hangIfDoomed + `case $TD_ISSUE-$(wc -l < $TD_ISSUE.txt | tr -d ' ') in
		*[01]-1) td reject --reason 'needs more';; *) td approve;; esac`
)

func TestThreeClonesDrainOneBacklogWhileOneIsKilled(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	url := scratchdb.URL(server.Port, newDatabase(t, server))
	clones := newTeam(t, url, url, url)
	clones[0].TD("config", "set", "session.lease", "30s")
	clones[0].TD("config", "set", "review.policy", "strict")
	var ids []string
	for n := range 60 {
		var flags []string
		if n%10 == 9 {
			flags = []string{"--depends-on", ids[n-1]}
		}
		ids = append(ids, clones[0].Create(fmt.Sprint("Issue ", n), flags...))
	}

	traces := t.TempDir()
	doomed := startRun(t, clones[2].With("DOOMED="+traces))
	survivors := []*run{startRun(t, clones[0]), startRun(t, clones[1])}
	hung := func() []string {
		files, _ := filepath.Glob(filepath.Join(traces, "hung-*"))
		return files
	}
	ended := make(chan error, 1)
	go func() { ended <- doomed.Wait() }()
	for len(hung()) < 2 {
		select {
		case err := <-ended:
			t.Fatalf("the doomed run ended by itself: %v: %s\n%s", err, &doomed.stdout, &doomed.stderr)
		case <-time.After(50 * time.Millisecond):
		}
	}
	must(t, doomed.Process.Kill())
	<-ended
	killAgents := func() {
		for _, file := range hung() {
			pid, _ := strconv.Atoi(strings.TrimPrefix(filepath.Base(file), "hung-"))
			_ = syscall.Kill(pid, syscall.SIGKILL) // It may have gone with its run.
			must(t, os.Remove(file))
		}
	}
	killAgents()
	defer killAgents() // One may have been about to start.

	for _, survivor := range survivors {
		if err := survivor.Wait(); err != nil {
			t.Fatalf("%v: %s\n%s", err, &survivor.stdout, &survivor.stderr)
		}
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

type run struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func startRun(t *testing.T, clone tdtest.Shell) *run {
	t.Helper()
	r := &run{Cmd: clone.Command("td", "run", "-j", "2", "--agent-command", worker, "--reviewer-command", reviewer)}
	r.Stdout, r.Stderr, r.WaitDelay = &r.stdout, &r.stderr, time.Second
	must(t, r.Start())
	t.Cleanup(func() {
		if r.ProcessState == nil {
			_ = r.Process.Signal(syscall.SIGTERM)
			_ = r.Wait()
		}
	})
	return r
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
	if added := clone.Git("log", "--no-merges", "--diff-filter=A", "--format=%h", "origin/main", "--", file); strings.Contains(added, "\n") {
		t.Errorf("%s was added by several commits: %s", file, added)
	}
}
