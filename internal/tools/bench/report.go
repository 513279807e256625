//go:build unix

package main

import (
	"fmt"
	"strings"
)

// table prints Markdown, ready for the docs.
func (b *bench) table(rows [][]string) {
	for i, row := range rows {
		fmt.Fprintf(b.out, "| %s |\n", strings.Join(row, " | "))
		if i == 0 {
			fmt.Fprintf(b.out, "|---|%s\n", strings.Repeat("--:|", len(row)-1))
		}
	}
	fmt.Fprintln(b.out)
}

func (s sample) ms() string { return fmt.Sprintf("%.1f", s.wall.Seconds()*1000) }

func (s sample) mb() string { return fmt.Sprintf("%.0f", float64(s.peakBytes)/1e6) }

func (s sample) seconds() string { return fmt.Sprintf("%.1f", s.wall.Seconds()) }

// over is how many times longer this sample took than the base.
func (s sample) over(base sample) string {
	return fmt.Sprintf("%.2f", s.wall.Seconds()/base.wall.Seconds())
}
