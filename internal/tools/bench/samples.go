//go:build unix

package main

import (
	"bytes"
	"slices"
	"time"
)

// label says what a call measures.
type label struct{ program, shape, command string }

// samples holds every run of each call.
type samples map[label][]sample

// add runs calls in order, and keeps what each cost.
func (all samples) add(calls ...call) error {
	for _, c := range calls {
		s, err := c.run()
		if err != nil {
			return err
		}
		all[c.label] = append(all[c.label], s)
	}
	return nil
}

// addWithOutput is add for one call, and returns what it printed.
func (all samples) addWithOutput(c call) ([]byte, error) {
	var printed bytes.Buffer
	c.stdout = &printed
	err := all.add(c)
	return printed.Bytes(), err
}

// results holds the median time and the greatest peak of each call.
type results map[label]sample

// of returns the zero sample for what was not measured.
func (r results) of(program string, s shape, command string) sample {
	return r[label{program, s.name, command}]
}

func (b *bench) summarize(all samples) results {
	r := results{}
	for label, runs := range all {
		var times []time.Duration
		var peak int64
		for _, s := range runs {
			if b.cpu {
				s.time = s.cpu
			}
			times = append(times, s.time)
			peak = max(peak, s.peakBytes)
		}
		r[label] = sample{time: median(times), peakBytes: peak}
	}
	return r
}

// inTurn runs each call once a round, so that a slow moment of the machine falls on all alike.
func (b *bench) inTurn(rounds int, calls []call) (results, error) {
	if err := runAll(calls...); err != nil { // to warm the caches
		return nil, err
	}
	taken := samples{}
	for range rounds {
		if err := taken.add(calls...); err != nil {
			return nil, err
		}
	}
	return b.summarize(taken), nil
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
