//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/sys/proctable"
)

const workerTime, reviewerTime = 5 * time.Second, time.Second

// supervised times td run against a schedule with no overhead, and weighs it with many workers.
// The processor time includes git's and the agents'. The peak is the largest process's, which is the runner.
func (b *bench) supervised() error {
	rows := [][]string{{"td run", "s", "ideal, s", "ratio", "CPU an issue, s", "runner, MB", "its keepers, MB"}}
	for _, size := range []struct{ issues, workers int }{{100, 8}, {40, 20}} {
		run, keepers, err := b.drain(size.issues, size.workers)
		if err != nil {
			return err
		}
		waves := (size.issues + size.workers - 1) / size.workers
		ideal := sample{time: time.Duration(waves)*workerTime + reviewerTime}
		rows = append(rows, []string{
			fmt.Sprintf("%d issues, `-j %d`", size.issues, size.workers),
			run.seconds(), ideal.seconds(), run.over(ideal),
			fmt.Sprintf("%.2f", run.cpu.Seconds()/float64(size.issues)), run.mb(), keepers.mb(),
		})
	}
	b.table(rows)
	return nil
}

// drain lands a new backlog with agents that only sleep and write a file.
func (b *bench) drain(issues, workers int) (run, keepers sample, err error) {
	dir, err := b.repository(fmt.Sprint("run-", workers), b.td)
	if err != nil {
		return run, keepers, err
	}
	for n := range issues {
		if err := runAll(b.in(dir, b.td, "create", fmt.Sprint("Write file number ", n))); err != nil {
			return run, keepers, err
		}
	}
	var printed strings.Builder
	drain := b.in(dir, b.td, "run", "--json", "-j", strconv.Itoa(workers),
		"--agent-command", fmt.Sprintf(`sleep %.0f; echo done >"$TD_ISSUE.txt"`, workerTime.Seconds()),
		"--reviewer-command", fmt.Sprintf(`sleep %.0f; "$TD" approve "$TD_ISSUE"`, reviewerTime.Seconds()))
	drain.env, drain.stdout = append(drain.env, "TD="+b.td), &printed

	// At the end of the first wave, every worker is running.
	weighed := make(chan sample, 1)
	time.AfterFunc(workerTime, func() { weighed <- sample{peakBytes: privateBytesOfKeepers()} })
	run, err = drain.run()
	if err != nil {
		return run, keepers, err
	}
	var summary struct{ Landed []string }
	if err := json.Unmarshal([]byte(printed.String()), &summary); err != nil {
		return run, keepers, err
	}
	if len(summary.Landed) != issues {
		return run, keepers, fmt.Errorf("td run did not land all %d issues: %s", issues, &printed)
	}
	return run, <-weighed, nil
}

// privateBytesOfKeepers adds up the memory that the runner's keepers do not share with it. Only Linux has keepers.
func privateBytesOfKeepers() int64 {
	var total int64
	for _, p := range proctable.All() {
		runner, _ := proctable.Inspect(p.Parent)
		if p.Name != "td-keeper" || runner.Parent != os.Getpid() {
			continue
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID))
		_, figure, _ := strings.Cut(string(status), "RssAnon:")
		var kilobytes int64
		_, _ = fmt.Sscan(figure, &kilobytes) // A keeper that has just exited counts as none.
		total += kilobytes * 1024
	}
	return total
}
