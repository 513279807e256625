package present

import (
	"slices"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text/palette"
)

// DigestSection is a heading, and a row for each item, oldest first. Each row begins with the id of its issue.
type DigestSection struct {
	Title string
	Rows  []Row
}

// DigestStart says when a digest's period begins, as in "Tue Feb 2 18:04". It names the year if that is another.
func DigestStart(d coord.Digest) string {
	since := d.Since.Local()
	if since.Year() != d.Until.Local().Year() {
		return since.Format("Mon Jan 2 2006 15:04")
	}
	return since.Format("Mon Jan 2 15:04")
}

// DigestSections lists those that are not empty. What needs the reader comes first.
func DigestSections(d coord.Digest) []DigestSection {
	sections := []DigestSection{
		{"Asked", askedRows(d.Asked)},
		{"Died", Holdings(d.Died)},
		{"Waiting for review", digestRows(d.ToReview, false)},
		{"Came back", digestRows(d.CameBack, true)},
		{"Approved, waiting to land", digestRows(d.ToLand, false)},
		{"Landed", digestRows(d.Landed, false)},
		{"Closed", digestRows(d.Closed, true)},
		{"Decided", digestRows(d.Decided, true)},
		{"Filed", digestRows(d.Filed, false)},
	}
	return slices.DeleteFunc(sections, func(s DigestSection) bool { return len(s.Rows) == 0 })
}

// askedRows puts the open questions last, where they are the last to be left out.
func askedRows(questions []coord.Question) []Row {
	var ended, open []Row
	for _, q := range questions {
		id, words := Cell{string(q.Issue), palette.Blue}, Cell{shortLine(q.Text, 100), plain}
		switch {
		case q.Open:
			open = append(open, Row{id, {"open", palette.Yellow}, words})
		case q.Answer != nil:
			ended = append(ended, Row{id, {"answered", palette.Faint}, words})
		default:
			ended = append(ended, Row{id, {"over", palette.Faint}, words})
		}
	}
	return append(ended, open...)
}

func digestRows(items []coord.DigestItem, withText bool) []Row {
	rows := make([]Row, len(items))
	for n, item := range items {
		words := shortLine(item.Title, 100)
		if withText && item.Text != "" {
			words = shortLine(item.Title, 40) + " · " + shortLine(item.Text, 100)
		}
		rows[n] = Row{{string(item.ID), palette.Blue}, {words, plain}}
	}
	return rows
}

// Holdings has a row for each issue, with who holds it and when they were last seen.
func Holdings(holdings []coord.Holding) []Row {
	rows := make([]Row, len(holdings))
	for n, h := range holdings {
		seen := "seen " + ago(h.LastActivity)
		if h.HandedOff {
			seen = "handed off"
		}
		rows[n] = Row{
			{string(h.ID), palette.Blue}, {shortLine(h.Title, 100), plain}, {h.Holder, plain}, {seen, palette.Faint},
		}
	}
	return rows
}
