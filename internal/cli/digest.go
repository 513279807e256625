package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) digestCommand() *cobra.Command {
	var since time.Time
	var all bool
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Show what has happened since you last looked",
		Long: "Show what was asked, who died, what came back, landed, was decided and was filed, since you last looked.\n" +
			"The first look covers a day.",
		Example: "  td digest\n  td digest --since yesterday\n  td digest --since 8h --all",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			digest, err := project.Monitor().Digest(ctx, since)
			if err != nil {
				return err
			}
			return emit(a, digest, func(p *page) { p.digest(digest, all) })
		}),
	}
	parsePast := func(s string) (time.Time, error) { return text.ParsePast(s, time.Now()) }
	cmd.Flags().Var(parsed(&since, "time", parsePast), "since", "since then: 8h, yesterday, 18:00 or 2027-01-31")
	cmd.Flags().BoolVarP(&all, "all", "a", false, "show everything, and not only what fits a screen")
	return cmd
}

// digestSection is a heading, and a row for each item, oldest first.
type digestSection struct {
	title string
	rows  [][]cell
}

// digestLines is how many lines the sections may take. With the first and the last line, and a prompt, that is 24.
const digestLines = 21

func (p *page) digest(d coord.Digest, all bool) {
	since := d.Since.Local()
	sections := digestSections(d)
	if len(sections) == 0 {
		p.line("Nothing has happened since %s", since.Format("Mon Jan 2 15:04"))
		return
	}
	p.styledLine(faint, "Since %s (%s)", since.Format("Mon Jan 2 15:04"), ago(since))
	shown := rowsThatFit(sections, digestLines)
	anyLeftOut := false
	for n, s := range sections {
		rows := s.rows
		if !all {
			rows = rows[len(rows)-shown[n]:]
		}
		anyLeftOut = anyLeftOut || len(rows) < len(s.rows)
		p.styledLine(bold, "%s (%d)", s.title, len(s.rows))
		p.table("  ", rows)
	}
	if anyLeftOut {
		p.styledLine(faint, "Those are the latest. All: td digest --all --since %s", since.Format("2006-01-02T15:04:05"))
	}
}

// rowsThatFit shares out some lines among the sections, a row to each in turn, after one for each heading.
func rowsThatFit(sections []digestSection, lines int) []int {
	shown := make([]int, len(sections))
	left := lines - len(sections)
	for round := range lines {
		for n, s := range sections {
			if left > 0 && round < len(s.rows) {
				shown[n]++
				left--
			}
		}
	}
	return shown
}

// digestSections lists those that are not empty. What needs the reader comes first.
func digestSections(d coord.Digest) []digestSection {
	sections := []digestSection{
		{"Asked", askedRows(d.Asked)},
		{"Died", holdingRows(d.Died)},
		{"Came back", digestRows(d.CameBack, true)},
		{"Approved, waiting to land", digestRows(d.ToLand, false)},
		{"Landed", digestRows(d.Landed, false)},
		{"Closed", digestRows(d.Closed, true)},
		{"Decided", digestRows(d.Decided, true)},
		{"Filed", digestRows(d.Filed, false)},
	}
	return slices.DeleteFunc(sections, func(s digestSection) bool { return len(s.rows) == 0 })
}

// askedRows puts the open questions last, where they are the last to be left out.
func askedRows(questions []coord.Question) [][]cell {
	var ended, open [][]cell
	for _, q := range questions {
		id, words := cell{string(q.Issue), blue}, cell{shortLine(q.Text, 100), plain}
		switch {
		case q.Open:
			open = append(open, []cell{id, {"open", yellow}, words})
		case q.Answer != nil:
			ended = append(ended, []cell{id, {"answered", faint}, words})
		default:
			ended = append(ended, []cell{id, {"over", faint}, words})
		}
	}
	return append(ended, open...)
}

func digestRows(items []coord.DigestItem, withText bool) [][]cell {
	rows := make([][]cell, len(items))
	for n, item := range items {
		words := shortLine(item.Title, 100)
		if withText && item.Text != "" {
			words = shortLine(item.Title, 40) + " · " + shortLine(item.Text, 100)
		}
		rows[n] = []cell{{string(item.ID), blue}, {words, plain}}
	}
	return rows
}

// holdingRows has a row for each issue, with who holds it and when they were last seen.
func holdingRows(holdings []coord.Holding) [][]cell {
	rows := make([][]cell, len(holdings))
	for n, h := range holdings {
		seen := "seen " + ago(h.LastActivity)
		if h.HandedOff {
			seen = "handed off"
		}
		rows[n] = []cell{{string(h.ID), blue}, {shortLine(h.Title, 100), plain}, {h.Holder, plain}, {seen, faint}}
	}
	return rows
}

func shortLine(s string, limit int) string { return text.Clip(text.Line(s), limit) }
