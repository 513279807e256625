package finding

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Stats reads every timeline, so it takes longer as the project grows.
func Stats(ctx context.Context, p *engine.Project) (api.Stats, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Stats, error) {
		s := api.Stats{
			ByStatus: map[todo.Status]int{}, ByType: map[todo.Type]int{}, ByPriority: map[todo.Priority]int{},
			ByAgent: map[session.Kind]*api.Flow{},
			Entries: api.EntryStats{ByType: map[journal.Type]int{}, BySource: map[journal.Source]int{}},
		}
		samples := durationSamples{}
		for _, status := range todo.Statuses() {
			s.ByStatus[status] = 0
		}
		daysAgo := map[todo.Date]int{}
		for n := range s.ClosedPerDay {
			daysAgo[todo.DateOf(t.Now.Local().AddDate(0, 0, -n))] = n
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
			follow(&s, t.Entries().Of(issue.ID), samples)
		}
		sumUp(&s.Flow, samples)
		for _, flow := range s.ByAgent {
			sumUp(flow, samples)
		}
		return s, nil
	})
}

// follow walks one issue's timeline.
func follow(s *api.Stats, timeline []journal.Entry, samples durationSamples) {
	var started, submitted time.Time
	var worker session.Kind
	reworked := map[*api.Flow]bool{}
	for _, e := range timeline {
		count(&s.Entries, &e)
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
			for _, flow := range flowsOf(s, worker) {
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

func flowsOf(s *api.Stats, worker session.Kind) []*api.Flow {
	if worker == "" {
		return []*api.Flow{&s.Flow}
	}
	if s.ByAgent[worker] == nil {
		s.ByAgent[worker] = &api.Flow{}
	}
	return []*api.Flow{&s.Flow, s.ByAgent[worker]}
}

func count(s *api.EntryStats, e *journal.Entry) {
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
type durationSamples map[*api.Durations][]float64

func (samples durationSamples) add(d *api.Durations, from, to time.Time) {
	if !from.IsZero() {
		samples[d] = append(samples[d], max(0, to.Sub(from).Seconds()))
	}
}

func sumUp(f *api.Flow, samples durationSamples) {
	if f.Reviewed > 0 {
		f.ReworkRate = float64(f.Reworked) / float64(f.Reviewed)
	}
	for _, d := range []*api.Durations{&f.CycleTime, &f.ReviewWait} {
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
