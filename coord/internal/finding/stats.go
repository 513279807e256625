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

// Stats counts the issues and their entries, and measures how work flows through review. It reads every timeline, so
// it takes longer as the project grows.
func Stats(ctx context.Context, p *engine.Project) (api.Stats, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Stats, error) {
		c := newStatsCounter(t.Now)
		var timeline []journal.Entry
		for issue := range t.Issues().Scan(true) {
			if issue.Deleted() {
				continue
			}
			c.countIssue(issue)
			timeline = t.Entries().AppendOf(timeline[:0], issue.ID)
			for n := range timeline {
				c.countEntry(&timeline[n])
			}
			c.measureFlow(timeline)
		}
		c.summarize(&c.stats.Flow)
		for _, flow := range c.stats.ByAgent {
			c.summarize(flow)
		}
		return c.stats, nil
	})
}

// statsCounter builds up the statistics, one issue at a time.
type statsCounter struct {
	stats api.Stats
	// dayIndex is the place in stats.ClosedPerDay of each recent day. Today is the last.
	dayIndex map[todo.Date]int
	// samples holds, for each summary in stats, the lengths of time in seconds that it will be made from.
	samples map[*api.Durations][]float64
}

func newStatsCounter(now time.Time) *statsCounter {
	c := &statsCounter{
		stats: api.Stats{
			ByStatus:   map[todo.Status]int{},
			ByType:     map[todo.Type]int{},
			ByPriority: map[todo.Priority]int{},
			ByAgent:    map[session.Kind]*api.Flow{},
			Entries:    api.EntryStats{ByType: map[journal.Type]int{}, BySource: map[journal.Source]int{}},
		},
		dayIndex: map[todo.Date]int{},
		samples:  map[*api.Durations][]float64{},
	}
	for _, status := range todo.Statuses() {
		c.stats.ByStatus[status] = 0
	}
	days := len(c.stats.ClosedPerDay)
	for ago := range days {
		day := todo.DateOf(now.Local().AddDate(0, 0, -ago))
		c.dayIndex[day] = days - 1 - ago
	}
	return c
}

func (c *statsCounter) countIssue(issue *todo.Issue) {
	c.stats.Total++
	c.stats.ByStatus[issue.Status]++
	if issue.Landing == todo.AwaitsLanding {
		c.stats.ToLand++
	}
	c.stats.ByType[issue.Type]++
	c.stats.ByPriority[issue.Priority]++
	day, recent := c.dayIndex[todo.DateOf(issue.ClosedAt.Local())]
	if recent && issue.Status == todo.Closed {
		c.stats.ClosedPerDay[day]++
	}
}

func (c *statsCounter) countEntry(e *journal.Entry) {
	entries := &c.stats.Entries
	entries.Total++
	entries.ByType[e.Type]++
	if e.Source != "" {
		entries.BySource[e.Source]++
	}
	if !e.Captured() {
		return
	}
	switch {
	case e.Dismissed:
		entries.Suggestions.Dismissed++
	case e.Suggested:
		entries.Suggestions.Pending++
	default:
		entries.Suggestions.Kept++
	}
}

// measureFlow walks one issue's timeline, and notes how long the work and each review took, and whether a review
// sent the work back.
func (c *statsCounter) measureFlow(timeline []journal.Entry) {
	var started, submitted time.Time
	var worker session.Kind
	// everRejected has a key for each flow in which the issue was reviewed.
	everRejected := map[*api.Flow]bool{}
	for _, e := range timeline {
		if !e.Stands() {
			continue
		}
		switch e.Type {
		case journal.Started:
			if started.IsZero() {
				started, worker = e.At, e.Agent
			}
		case journal.Submitted:
			submitted = e.At
			// When a person submits what an agent started, the work still counts as the agent's.
			if e.Agent != session.Terminal || worker == "" {
				worker = e.Agent
			}
		case journal.Reviewed:
			rejected := e.Verdict.Decision == review.Rejected
			for _, flow := range c.flowsOf(worker) {
				everRejected[flow] = everRejected[flow] || rejected
				c.addSample(&flow.ReviewWait, submitted, e.At)
				if !rejected {
					c.addSample(&flow.CycleTime, started, e.At)
				}
			}
		case journal.Reopened:
			started = time.Time{}
		}
	}
	for flow, rejected := range everRejected {
		flow.Reviewed++
		if rejected {
			flow.Reworked++
		}
	}
}

// flowsOf returns the flows that an agent's work counts towards: the whole project's, and the agent's own.
func (c *statsCounter) flowsOf(worker session.Kind) []*api.Flow {
	if worker == "" {
		return []*api.Flow{&c.stats.Flow}
	}
	if c.stats.ByAgent[worker] == nil {
		c.stats.ByAgent[worker] = &api.Flow{}
	}
	return []*api.Flow{&c.stats.Flow, c.stats.ByAgent[worker]}
}

// addSample notes a length of time, unless its start is unknown, as for an issue that was never started.
func (c *statsCounter) addSample(summary *api.Durations, from, to time.Time) {
	if !from.IsZero() {
		c.samples[summary] = append(c.samples[summary], max(0, to.Sub(from).Seconds()))
	}
}

// summarize works out a flow's rate of rework, and the medians and means of its samples.
func (c *statsCounter) summarize(flow *api.Flow) {
	if flow.Reviewed > 0 {
		flow.ReworkRate = float64(flow.Reworked) / float64(flow.Reviewed)
	}
	for _, summary := range []*api.Durations{&flow.CycleTime, &flow.ReviewWait} {
		samples := c.samples[summary]
		count := len(samples)
		if count == 0 {
			continue
		}
		slices.Sort(samples)
		summary.Count = count
		summary.MedianSeconds = (samples[(count-1)/2] + samples[count/2]) / 2
		for _, seconds := range samples {
			summary.MeanSeconds += seconds / float64(count)
		}
	}
}
