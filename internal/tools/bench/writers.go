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
	rows := [][]string{{"64 writers", "writes a second", "failed", "median ms", "slowest ms"}}
	for _, program := range []struct{ name, path string }{{"Tandem", b.td}, {"older", b.old}, {"marcus/td", b.peer}} {
		if program.path == "" {
			continue
		}
		dir, err := b.project(usual(), program.path)
		if err != nil {
			return err
		}
		start := time.Now()
		done := b.writeAtOnce(dir, program.path)
		elapsed := time.Since(start)
		if len(done) == 0 {
			return fmt.Errorf("no write of %s succeeded", program.name)
		}
		perSecond := fmt.Sprintf("%.0f", float64(len(done))/elapsed.Seconds())
		failed := strconv.Itoa(writerCount*writesEach - len(done))
		rows = append(rows, []string{
			program.name, perSecond, failed, sample{time: median(done)}.ms(), sample{time: slices.Max(done)}.ms(),
		})
	}
	b.table(rows)
	return nil
}

// writeAtOnce runs all the writers, and returns the time of each write that succeeded.
func (b *bench) writeAtOnce(dir, program string) []time.Duration {
	issue := issueID(usual().issues - 3)
	walls := make([][]time.Duration, writerCount)
	var writers sync.WaitGroup
	for w := range writerCount {
		write := b.in(dir, program, "log", issue, "one of many").as(fmt.Sprint("writer-", w))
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
