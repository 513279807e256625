package coord

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Stats sums up a project's whole history. Deleted issues are left out.
type Stats struct {
	Total      int                   `json:"total"`
	ByStatus   map[todo.Status]int   `json:"by_status"`
	ByType     map[todo.Type]int     `json:"by_type"`
	ByPriority map[todo.Priority]int `json:"by_priority"`
	Flow
	// ByAgent credits each submission, and all that follows from it, to the kind
	// of agent that did the work.
	ByAgent map[session.Kind]*Flow `json:"by_agent"`
	// ClosedPerDay covers the last two weeks, and ends with today.
	ClosedPerDay [14]int    `json:"closed_per_day"`
	Entries      EntryStats `json:"entries"`
}

// Flow is how work moves through review.
type Flow struct {
	// CycleTime runs from an issue's first start to its approval.
	CycleTime Durations `json:"cycle_time"`
	// ReviewWait runs from a submission to its verdict.
	ReviewWait Durations `json:"review_wait"`
	// Reviewed counts the issues with a verdict, and Reworked those ever rejected.
	Reviewed   int     `json:"reviewed"`
	Reworked   int     `json:"reworked"`
	ReworkRate float64 `json:"rework_rate"`
}

// Durations sums up lengths of time.
type Durations struct {
	Count         int     `json:"count"`
	MedianSeconds float64 `json:"median_seconds"`
	MeanSeconds   float64 `json:"mean_seconds"`
}

// EntryStats counts the entries of every timeline.
type EntryStats struct {
	Total    int                    `json:"total"`
	ByType   map[journal.Type]int   `json:"by_type"`
	BySource map[journal.Source]int `json:"by_source"`
	// Suggestions are the captured entries, by what became of them.
	Suggestions struct {
		Pending   int `json:"pending"`
		Kept      int `json:"kept"`
		Dismissed int `json:"dismissed"`
	} `json:"suggestions"`
}

// Stats reads every timeline, so it takes longer as the project grows.
func (i Issues) Stats(ctx context.Context) (Stats, error) {
	return read(ctx, i.p, func(t *txn) (Stats, error) {
		s := Stats{
			ByStatus: map[todo.Status]int{}, ByType: map[todo.Type]int{}, ByPriority: map[todo.Priority]int{},
			ByAgent: map[session.Kind]*Flow{},
			Entries: EntryStats{ByType: map[journal.Type]int{}, BySource: map[journal.Source]int{}},
		}
		samples := durationSamples{}
		for _, status := range todo.Statuses() {
			s.ByStatus[status] = 0
		}
		daysAgo := map[todo.Date]int{}
		for n := range s.ClosedPerDay {
			daysAgo[todo.DateOf(t.now.Local().AddDate(0, 0, -n))] = n
		}
		for _, issue := range t.Issues().All() {
			if issue.Deleted() {
				continue
			}
			s.Total++
			s.ByStatus[issue.Status]++
			s.ByType[issue.Type]++
			s.ByPriority[issue.Priority]++
			if n, recent := daysAgo[todo.DateOf(issue.ClosedAt.Local())]; recent && issue.Status == todo.Closed {
				s.ClosedPerDay[len(s.ClosedPerDay)-1-n]++
			}
			s.follow(t.Entries().Of(issue.ID), samples)
		}
		s.sumUp(samples)
		for _, flow := range s.ByAgent {
			flow.sumUp(samples)
		}
		return s, nil
	})
}

// follow walks one issue's timeline.
func (s *Stats) follow(timeline []journal.Entry, samples durationSamples) {
	var started, submitted time.Time
	var worker session.Kind
	reworked := map[*Flow]bool{}
	for _, e := range timeline {
		s.Entries.count(&e)
		switch {
		case !e.Stands():
		case e.Type == journal.Started && started.IsZero():
			started, worker = e.At, e.Agent
		case e.Type == journal.Submitted:
			// A person who submits an agent's work is not the one who did it.
			if submitted = e.At; e.Agent != session.Terminal || worker == "" {
				worker = e.Agent
			}
		case e.Type == journal.Reviewed:
			for _, flow := range s.flowsOf(worker) {
				samples.add(&flow.ReviewWait, submitted, e.At)
				rejected := e.Verdict.Decision == review.Rejected
				if reworked[flow] = reworked[flow] || rejected; !rejected {
					samples.add(&flow.CycleTime, started, e.At)
				}
			}
		case e.Type == journal.Reopened:
			started = time.Time{}
		}
	}
	for flow, was := range reworked {
		if flow.Reviewed++; was {
			flow.Reworked++
		}
	}
}

func (s *Stats) flowsOf(worker session.Kind) []*Flow {
	if worker == "" {
		return []*Flow{&s.Flow}
	}
	if s.ByAgent[worker] == nil {
		s.ByAgent[worker] = &Flow{}
	}
	return []*Flow{&s.Flow, s.ByAgent[worker]}
}

func (s *EntryStats) count(e *journal.Entry) {
	s.Total++
	if s.ByType[e.Type]++; e.Source != "" {
		s.BySource[e.Source]++
	}
	switch {
	case !e.Captured():
	case e.Dismissed:
		s.Suggestions.Dismissed++
	case e.Suggested:
		s.Suggestions.Pending++
	default:
		s.Suggestions.Kept++
	}
}

// durationSamples holds the lengths of time, in seconds, that each summary will be made from.
type durationSamples map[*Durations][]float64

func (samples durationSamples) add(d *Durations, from, to time.Time) {
	if !from.IsZero() {
		samples[d] = append(samples[d], max(0, to.Sub(from).Seconds()))
	}
}

func (f *Flow) sumUp(samples durationSamples) {
	if f.Reviewed > 0 {
		f.ReworkRate = float64(f.Reworked) / float64(f.Reviewed)
	}
	for _, d := range []*Durations{&f.CycleTime, &f.ReviewWait} {
		all := samples[d]
		d.Count = len(all)
		if d.Count == 0 {
			continue
		}
		slices.Sort(all)
		d.MedianSeconds = (all[(d.Count-1)/2] + all[d.Count/2]) / 2
		for _, seconds := range all {
			d.MeanSeconds += seconds / float64(d.Count)
		}
	}
}
