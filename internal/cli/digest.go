package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) digestCommand() *cobra.Command {
	var since time.Time
	var all bool
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Show what has happened since you last looked",
		Long: "Show what was asked, who died, and what was submitted, came back, landed, was decided or was filed,\n" +
			"since you last looked. The first look covers a day.",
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

// digestLines is how many lines the sections may take. With the first and the last line, and a prompt, that is 24.
const digestLines = 21

func (p *page) digest(d coord.Digest, all bool) {
	since := d.Since.Local()
	sections := present.DigestSections(d)
	if len(sections) == 0 {
		p.line("Nothing has happened since %s", present.DigestStart(d))
		return
	}
	p.styledLine(faint, "Since %s (%s)", present.DigestStart(d), ago(since))
	shown := rowsThatFit(sections, digestLines)
	anyLeftOut := false
	for n, s := range sections {
		rows := s.Rows
		if !all {
			rows = rows[len(rows)-shown[n]:]
		}
		anyLeftOut = anyLeftOut || len(rows) < len(s.Rows)
		p.styledLine(bold, "%s (%d)", s.Title, len(s.Rows))
		p.table("  ", cellsOf(rows))
	}
	if anyLeftOut {
		p.styledLine(faint, "Those are the latest. All: td digest --all --since %s", since.Format("2006-01-02T15:04:05"))
	}
}

// rowsThatFit shares out some lines among the sections, a row to each in turn, after one for each heading.
func rowsThatFit(sections []present.DigestSection, lines int) []int {
	shown := make([]int, len(sections))
	left := lines - len(sections)
	for round := range lines {
		for n, s := range sections {
			if left > 0 && round < len(s.Rows) {
				shown[n]++
				left--
			}
		}
	}
	return shown
}
