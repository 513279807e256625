package runs

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/port"
)

// The files of an attempt. They stay on this machine, and any of them may be deleted.
const (
	promptFile   = "prompt.md"
	outputFile   = "output.log"
	progressFile = "progress.json"
)

func pathOf(p *engine.Project, a attempt.Attempt, name string) string {
	return p.Store.RunPath("attempts", string(a.Issue), strconv.Itoa(a.Number), name)
}

// Files says where an attempt's prompt and output go. Their directory is the attempt's own, and is yet to be made.
func (r *Run) Files(a attempt.Attempt) attempt.Kept {
	return attempt.Kept{Attempt: a, PromptFile: pathOf(r.p, a, promptFile), OutputFile: pathOf(r.p, a, outputFile)}
}

// ReservePort finds a port that no other agent or check of this repository has.
func (r *Run) ReservePort() (*port.Reservation, error) { return port.Reserve(r.p.Repo.CommonDir) }

// Note leaves what an agent is doing where the monitor finds it.
func (r *Run) Note(a attempt.Attempt, progress attempt.Progress) {
	encoded, err := json.Marshal(progress)
	if err == nil {
		_ = atomicfile.WriteUnsynced(pathOf(r.p, a, progressFile), encoded) // The run goes on without its monitor.
	}
}

// progressOf is the zero Progress for an attempt on another machine.
func progressOf(p *engine.Project, a attempt.Attempt) (progress attempt.Progress) {
	encoded, _ := os.ReadFile(pathOf(p, a, progressFile))
	_ = json.Unmarshal(encoded, &progress)
	return progress
}

// Slots lists the open attempts of every run that shares the log, oldest first.
func Slots(ctx context.Context, p *engine.Project) ([]attempt.Slot, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]attempt.Slot, error) {
		slots := []attempt.Slot{}
		for _, a := range t.Attempts().Open() {
			issue, _ := t.Issues().Get(a.Issue)
			progress := progressOf(p, a)
			if a.Usage == (attempt.Usage{}) {
				a.Usage = progress.Usage
			}
			slot := attempt.Slot{Attempt: a, Title: issue.Title, Action: progress.Action, Abandoned: abandoned(t, a)}
			slots = append(slots, slot)
		}
		slices.SortStableFunc(slots, func(a, b attempt.Slot) int { return a.StartedAt.Compare(b.StartedAt) })
		return slots, nil
	})
}

// Spending adds up what every attempt used.
func Spending(ctx context.Context, p *engine.Project) (spending.Report, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (spending.Report, error) {
		return spending.Of(t.Attempts().All()), nil
	})
}

// Attempts lists an issue's attempts, oldest first, with the files that this machine has of them.
func Attempts(ctx context.Context, p *engine.Project, ref string) ([]attempt.Kept, error) {
	existing := func(a attempt.Attempt, name string) string {
		if path := pathOf(p, a, name); disk.Exists(path) {
			return path
		}
		return ""
	}
	return engine.Read(ctx, p, func(t *engine.Txn) ([]attempt.Kept, error) {
		issue, err := t.FindIssueEvenDeleted(ref)
		if err != nil {
			return nil, err
		}
		kept := []attempt.Kept{}
		for _, a := range t.Attempts().Of(issue.ID) {
			files := attempt.Kept{Attempt: a, PromptFile: existing(a, promptFile), OutputFile: existing(a, outputFile)}
			kept = append(kept, files)
		}
		return kept, nil
	})
}
