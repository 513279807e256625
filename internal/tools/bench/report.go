//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
)

// table prints Markdown, ready for the docs. It leaves out a column with no figures, as for a program not given.
func (b *bench) table(rows [][]string) {
	for column := len(rows[0]) - 1; column > 0; column-- {
		if slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		for n := range rows {
			rows[n] = slices.Delete(rows[n], column, column+1)
		}
	}
	for i, row := range rows {
		fmt.Fprintf(b.out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}
	fmt.Fprintln(b.out)
}

// figure is empty for the zero sample, which was not measured.
func (s sample) figure(format string, value float64) string {
	if s == (sample{}) {
		return ""
	}
	return fmt.Sprintf(format, value)
}

func (s sample) ms() string { return s.figure("%.1f", s.time.Seconds()*1000) }

func (s sample) mb() string { return s.figure("%.0f", float64(s.peakBytes)/1e6) }

func (s sample) seconds() string { return s.figure("%.1f", s.time.Seconds()) }

// over is how many times longer this sample took than the base.
func (s sample) over(base sample) string {
	if base == (sample{}) {
		return ""
	}
	return s.figure("%.2f", s.time.Seconds()/base.time.Seconds())
}
