package supervise

import (
	"context"
	"math"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/schedule"
	"github.com/tandem/tandem/todo"
)

// Preview is what a run would do.
type Preview struct {
	// Order is the order of work, if everything lands.
	Order []Planned `json:"order"`
	// Commands has the command line of each worker and reviewer, as it would be for the first issue.
	Commands []CommandLine `json:"commands"`
	// Notes say which agents are missing, and which API keys would be billed.
	Notes []string `json:"notes"`
}

// Planned is an issue that a run would take.
type Planned struct {
	ID    todo.ID       `json:"id"`
	Title string        `json:"title"`
	Step  schedule.Need `json:"step"`
	// After are the issues that must land first.
	After []todo.ID `json:"after,omitempty"`
}

// CommandLine is how one agent would be started.
type CommandLine struct {
	Agent   string       `json:"agent"`
	Role    attempt.Role `json:"role"`
	Command string       `json:"command"`
}

// DryRun says what [Run] would do, and changes nothing.
func DryRun(ctx context.Context, cfg Config) (Preview, error) {
	s, err := newSupervisor(ctx, cfg)
	if err != nil {
		return Preview{}, err
	}
	items, err := s.books.Survey(ctx, schedule.Scope{Filter: cfg.Filter, Limit: cfg.Limits.PerIssue, Ready: math.MaxInt})
	if err != nil {
		return Preview{}, err
	}
	items = schedule.Order(items)
	if limit := cfg.Limits.MaxIssues; limit > 0 {
		items = items[:min(limit, len(items))]
	}
	preview := Preview{Order: []Planned{}, Notes: lists.NonNil(s.roster.vet(cfg.Env))}
	for _, item := range items {
		if item.Need == schedule.Waits {
			item.Need = schedule.Work
		}
		preview.Order = append(preview.Order, Planned{ID: item.ID, Title: item.Title, Step: item.Need, After: item.After})
	}
	preview.Commands = []CommandLine{}
	if len(items) == 0 {
		return preview, nil
	}
	b, err := s.books.Preview(ctx, items[0].ID)
	if err != nil {
		return Preview{}, err
	}
	b.Attempt.Role = attempt.Work
	preview.Commands = append(preview.Commands, s.commandLines(s.roster.workers, b)...)
	b.Attempt.Role, b.Dir = attempt.Review, filepath.Join(os.TempDir(), "CHECKOUT")
	preview.Commands = append(preview.Commands, s.commandLines(s.roster.reviewers, b)...)
	return preview, nil
}

func (s *supervisor) commandLines(members []*member, b attempt.Briefing) []CommandLine {
	var lines []CommandLine
	for _, m := range members {
		line := CommandLine{Agent: m.id.String(), Role: b.Attempt.Role, Command: m.Script}
		if m.Script == "" {
			line.Command = launch.Preview(s.taskFor(m, b, "PORT"))
		}
		lines = append(lines, line)
	}
	return lines
}
