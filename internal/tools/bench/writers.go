//go:build unix

package main

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"
)

const writerCount, writesEach = 64, 20

// writers has many sessions log to one issue at once.
func (b *bench) writers() error {
	rows := [][]string{writersHeading("64 writers")}
	for _, program := range []struct{ name, path string }{{"Tandem", b.td}, {"older", b.old}, {"marcus/td", b.peer}} {
		if program.path == "" {
			continue
		}
		dir, err := b.project(usual(), program.path)
		if err != nil {
			return err
		}
		row, err := b.writersRow(program.name, program.path, dir)
		if err != nil {
			return err
		}
		rows = append(rows, row)
	}
	b.table(rows)
	return nil
}

func writersHeading(title string) []string {
	return []string{title, "writes a second", "failed", "median ms", "slowest ms"}
}

// writersRow shares the writers out among some clones, and describes how they fared.
func (b *bench) writersRow(name, program string, clones ...string) ([]string, error) {
	start := time.Now()
	done := b.writeAtOnce(clones, program)
	elapsed := time.Since(start)
	if len(done) == 0 {
		return nil, fmt.Errorf("%s: no write succeeded", name)
	}
	perSecond := fmt.Sprintf("%.0f", float64(len(done))/elapsed.Seconds())
	failed := strconv.Itoa(writerCount*writesEach - len(done))
	return []string{name, perSecond, failed, sample{time: median(done)}.ms(), sample{time: slices.Max(done)}.ms()}, nil
}

// writeAtOnce runs all the writers, and returns the time of each write that succeeded.
func (b *bench) writeAtOnce(clones []string, program string) []time.Duration {
	issue := issueID(usual().issues - 3)
	walls := make([][]time.Duration, writerCount)
	var writers sync.WaitGroup
	for w := range writerCount {
		write := b.in(clones[w%len(clones)], program, "log", issue, "one of many").as(fmt.Sprint("writer-", w))
		writers.Go(func() {
			for range writesEach {
				if s, err := write.run(); err == nil {
					walls[w] = append(walls[w], s.time)
				}
			}
		})
	}
	writers.Wait()
	return slices.Concat(walls...)
}
