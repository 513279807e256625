package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
)

// shape makes stored text fit to be one item of a Markdown list.
func (m Mode) shape(s string) string {
	if m != Full {
		return text.Line(s)
	}
	return strings.ReplaceAll(strings.TrimSpace(text.Safe(s)), "\n", "\n  ")
}

func (m Mode) field(name, value string) section {
	value = m.shape(value)
	if value == "" {
		return section{}
	}
	lead := "**" + name + "**: "
	if strings.Contains(value, "\n") && strings.HasPrefix(value, "- ") {
		// A list, as acceptance often is, starts on a line of its own. Else its other items would read as the first's.
		lead = "**" + name + "**:\n  "
	}
	return section{lines: []line{{lead: lead, text: value}}}
}

func (m Mode) entries(entries []Entry) []line {
	var lines []line
	for _, entry := range entries {
		l := line{lead: "- ", text: m.shape(entry.Text), tail: " (" + string(entry.ID) + ")"}
		switch {
		case l.text == "":
			continue
		case entry.Suggested:
			l.lead = "- [suggested] "
		case entry.Corrects != "":
			l.lead = "- [correction] "
		case entry.Supersedes != "":
			l.lead = "- [revised] "
		case entry.Type == Reopened:
			l.lead = "- [reopened] "
		}
		if m == Full {
			l.tail = fmt.Sprintf(" (%s, %s)", entry.ID, entry.At.UTC().Format(time.DateOnly))
		}
		lines = append(lines, l)
	}
	return lines
}

// handoff shows the newest handoff or checkpoint, as kind says. A checkpoint that is
// older than the last handoff is out of date, and is left out. So are a handoff's
// decisions, which the pack lists under Decisions.
func (m Mode) handoff(heading string, kind Type, said []Entry) section {
	at := slices.IndexFunc(said, func(e Entry) bool { return e.Type == kind || e.Type == HandedOff })
	if at < 0 || said[at].Type != kind {
		return section{}
	}
	last := said[at]
	s := section{heading: fmt.Sprintf("%s (%s, %s)", heading,
		text.Clip(text.Line(string(last.Session)), 40), last.At.UTC().Format("2006-01-02 15:04 UTC"))}
	add := func(lead string, items ...string) {
		for _, item := range items {
			if item != "" {
				s.lines = append(s.lines, line{lead: lead, text: m.shape(item)})
			}
		}
	}
	add("- Remaining: ", last.Handoff.Remaining...)
	add("- Uncertain: ", last.Handoff.Uncertain...)
	add("- Done: ", last.Handoff.Done...)
	add("- ", last.Text)
	add("- Uncommitted then: ", strings.Join(last.Git.Dirty, ", "))
	return s
}

func (c CodeChanges) section() section {
	s := section{heading: "Git"}
	if c.Worktree == "" {
		return s
	}
	s.lines = listed("Worktree", c.Worktree+" on "+cmp.Or(c.Branch, "a detached HEAD"))
	if c.Lag.Behind > 0 {
		s.lines = append(s.lines, line{lead: "- It is ", text: text.Line(c.Lag.String()) + " (in that worktree)"})
	}
	s.lines = append(s.lines, listed("Uncommitted", c.Dirty...)...)
	if c.Since == "" {
		return s
	}
	s.heading = "Git since " + text.ShortCommit(c.Since)
	if len(c.Commits) == 0 {
		s.lines = append(s.lines, line{lead: "- ", text: "No new commits"})
	}
	s.lines = append(s.lines, listed("Changed", c.Files...)...)
	for _, commit := range c.Commits {
		s.lines = append(s.lines, listed("Commit", commit)...)
	}
	return s
}

func artifactLines(a Artifacts, external []string) []line {
	var lines []line
	for kind, names := range a.ByKind() {
		lines = append(lines, listed(kind, names...)...)
	}
	return append(lines, listed("External", external...)...)
}

func relativeLines(related []Relative) []line {
	lines := make([]line, len(related))
	for i, relative := range related {
		lines[i] = line{lead: "- ", text: relative.String()}
	}
	return lines
}

// listed is one line that names all the items, or no line if there are none.
func listed(name string, items ...string) []line {
	if len(items) == 0 {
		return nil
	}
	return []line{{lead: "- " + name + ": ", text: text.Line(strings.Join(items, ", "))}}
}
