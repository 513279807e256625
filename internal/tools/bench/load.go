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
	for _, program := range []struct{ name, path string }{{"Tandem", b.td}, {"marcus/td", b.peer}} {
		if program.path == "" {
			continue
		}
		dir, err := b.project(shapes()[usual], program.path)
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
			program.name, perSecond, failed, sample{wall: median(done)}.ms(), sample{wall: slices.Max(done)}.ms(),
		})
	}
	b.table(rows)
	return nil
}

// writeAtOnce runs all the writers, and returns the time of each write that succeeded.
func (b *bench) writeAtOnce(dir, program string) []time.Duration {
	issue := issueID(shapes()[usual].issues - 3)
	walls := make([][]time.Duration, writerCount)
	var writers sync.WaitGroup
	for w := range writerCount {
		write := b.in(dir, program, "log", issue, "one of many").as(fmt.Sprint("writer-", w))
		writers.Go(func() {
			for range writesEach {
				if s, err := write.run(); err == nil {
					walls[w] = append(walls[w], s.wall)
				}
			}
		})
	}
	writers.Wait()
	return slices.Concat(walls...)
}

// bulk times the two commands whose work is the whole project.
func (b *bench) bulk() error {
	const rounds = 3
	// Both are keyed by the index of a shape.
	imports, rebuilds := map[int][]sample{}, map[int][]sample{}
	for range rounds {
		for _, size := range []int{usual, huge} {
			imported, rebuilt, err := b.importAndRebuild(shapes()[size])
			if err != nil {
				return err
			}
			imports[size] = append(imports[size], imported)
			rebuilds[size] = append(rebuilds[size], rebuilt)
		}
	}
	row := func(name string, samples map[int][]sample) []string {
		small, large := summarize(samples[usual]), summarize(samples[huge])
		return []string{name, small.seconds(), large.seconds(), large.over(small), large.mb()}
	}
	b.table([][]string{
		{"whole project", "10,000, s", "100,000, s", "ratio", "MB at 100,000"},
		row("import", imports),
		row("rebuild-state", rebuilds),
	})
	return nil
}

func (b *bench) importAndRebuild(s shape) (imported, rebuilt sample, err error) {
	export, err := b.export(s)
	if err != nil {
		return sample{}, sample{}, err
	}
	dir, err := b.repository("bulk", b.td)
	if err != nil {
		return sample{}, sample{}, err
	}
	imported, err = b.in(dir, b.td, "import", export).run()
	if err != nil {
		return sample{}, sample{}, err
	}
	rebuilt, err = b.in(dir, b.td, "rebuild-state").run()
	return imported, rebuilt, err
}
