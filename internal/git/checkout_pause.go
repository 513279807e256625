package git

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"

	"github.com/tandem/tandem/internal/sys/process"
)

// pauseMark is the content of an index.lock that pauseScript made. moveScript takes such a lock over.
const pauseMark = "paused by td land"

// pauseScript holds an index's lock until its input ends. That happens however td
// exits, so a td that is killed leaves no lock behind. It gives up after two seconds
// if the lock is never free.
const pauseScript = `!pause() {
	lock=$1 mark=$2 tries=0
	trap '' PIPE
	until (set -C && echo "$mark" >"$lock") 2>/dev/null; do
		tries=$((tries + 1))
		[ "$tries" -lt 40 ] || exit 0
		sleep 0.05
	done
	echo paused
	read -r _
	[ "$(cat "$lock" 2>/dev/null)" != "$mark" ] || rm -f "$lock"
}; pause`

// PauseCommits locks the index of the worktree that has a branch checked out, so that
// nobody commits there until the branch has been advanced or resume is called. Without
// it, a landing never wins against someone who commits faster than a merge is made.
func (l *Lander) PauseCommits(ctx context.Context, branch string) (resume func(), err error) {
	checkout, err := l.checkoutOf(ctx, branch)
	if err != nil || checkout.Root == "" {
		return func() {}, err
	}
	scriptInput, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, scriptOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, scriptInput.Close(), input.Close())
	}
	defer output.Close()

	git := l.repo.in(checkout).configured("alias.pause-commits=" + pauseScript)
	git.prepare = func(cmd *exec.Cmd) {
		cmd.Stdin, cmd.Stdout = scriptInput, scriptOutput
		// In a process group of its own, Ctrl-C cannot end the script before it has unlocked.
		process.KillGroupOnCancel(cmd)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer scriptInput.Close()
		defer scriptOutput.Close()
		// If the script fails, the landing only has to race for the branch as before.
		_ = git.run(context.WithoutCancel(ctx), "pause-commits", indexLock(checkout), pauseMark)
	}()
	// The script prints a line once it has the lock, and nothing if it gives up.
	_, _ = bufio.NewReader(output).ReadString('\n')
	return func() {
		_ = input.Close()
		<-ended
	}, nil
}
