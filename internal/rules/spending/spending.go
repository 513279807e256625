// Package spending adds up what the agents of td run have used. It is pure.
package spending

import (
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

// Report is the usage of a project's runs.
type Report struct {
	Total Sum `json:"total"`
	// ByAgent is keyed by [attempt.Agent.String].
	ByAgent map[string]Sum  `json:"by_agent"`
	ByIssue map[todo.ID]Sum `json:"by_issue"`
}

// Sum is the usage of some workers and reviewers.
type Sum struct {
	Attempts int `json:"attempts"`
	// Unmetered counts those that reported no cost, which Cost therefore lacks.
	Unmetered    int     `json:"unmetered"`
	InputTokens  int64   `json:"input_tokens"`
	OutputTokens int64   `json:"output_tokens"`
	Cost         float64 `json:"cost_usd"`
}

// Of adds up the attempts that had an agent, and in which it has ended.
func Of(attempts []attempt.Attempt) Report {
	report := Report{ByAgent: map[string]Sum{}, ByIssue: map[todo.ID]Sum{}}
	for _, a := range attempts {
		if a.Agent.Kind == "" || a.Open() || a.Stage == attempt.Preparing {
			continue
		}
		report.Total = report.Total.plus(a.Usage)
		report.ByAgent[a.Agent.String()] = report.ByAgent[a.Agent.String()].plus(a.Usage)
		report.ByIssue[a.Issue] = report.ByIssue[a.Issue].plus(a.Usage)
	}
	return report
}

func (s Sum) plus(usage attempt.Usage) Sum {
	s.Attempts++
	if !usage.Metered {
		s.Unmetered++
	}
	s.InputTokens += usage.InputTokens
	s.OutputTokens += usage.OutputTokens
	s.Cost += usage.Cost
	return s
}
