package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
)

// A section is a heading and its lines, the most wanted first.
type section struct {
	heading string // may be empty
	lines   []line
	// vital sections are served before the others.
	vital bool
	// most is how many lines are worth showing however large the budget; 0 is all.
	most int
	// shown is how many lines have been given room.
	shown int
}

// A line is one item of a section. Only its text may be cut.
type line struct {
	lead, text, tail string
	// room is how many bytes of the budget the text was given.
	room int
}

// The notes that say what was cut. Room for them is set aside first, so that adding
// one never breaks the budget.
const (
	cutLineNote     = " [+%d bytes]"
	cutSectionNote  = "- … %d more\n"
	cutSectionsNote = "\n_… and %s with no room here._\n"
	// leastRoom holds a few words and cutLineNote.
	leastRoom = 80
)

// fit renders the sections in at most budget bytes. They take turns to add a
// line, so a long one cannot crowd out the rest; and at first no line gets more
// than a tenth of the budget, so a long line cannot either. What is left over
// goes to the lines that were cut.
func fit(sections []section, budget int) string {
	share := max(leastRoom, budget/10)
	lines := 0
	var turns []*section
	for _, vital := range []bool{true, false} {
		for i := range sections {
			s := &sections[i]
			if s.vital == vital && len(s.lines) > 0 {
				turns = append(turns, s)
				lines += len(s.lines)
			}
		}
	}
	left := budget - len(fmt.Sprintf(cutSectionsNote, text.Count(lines, "item")))
	if left < 0 {
		return ""
	}
	for len(turns) > 0 {
		var again []*section
		for _, s := range turns {
			cost := s.costOfNext(share)
			if cost > left {
				continue
			}
			left -= cost
			next := &s.lines[s.shown]
			next.room = min(len(next.text), share)
			s.shown++
			if s.shown < len(s.lines) && s.shown != s.most {
				again = append(again, s)
			}
		}
		turns = again
	}
	widen(sections, left)
	return render(sections)
}

// costOfNext is how much longer the section gets by showing one more line.
func (s *section) costOfNext(share int) int {
	next := s.lines[s.shown]
	cost := len(next.lead) + min(len(next.text), share) + len(next.tail) + len("\n") + len(s.rest(s.shown+1))
	if s.shown == 0 {
		return cost + len(s.opening())
	}
	return cost - len(s.rest(s.shown))
}

func (s *section) opening() string {
	if s.heading == "" {
		return "\n"
	}
	return "\n## " + s.heading + "\n"
}

// rest is the note that follows the first shown lines.
func (s *section) rest(shown int) string {
	if shown == len(s.lines) {
		return ""
	}
	return fmt.Sprintf(cutSectionNote, len(s.lines)-shown)
}

// widen shares the spare bytes evenly among the lines that were cut.
func widen(sections []section, spare int) {
	var cut []*line
	for _, s := range sections {
		for i := range s.shown {
			if l := &s.lines[i]; l.room < len(l.text) {
				cut = append(cut, l)
			}
		}
	}
	slices.SortStableFunc(cut, func(a, b *line) int { return len(a.text) - len(b.text) })
	for i, l := range cut {
		more := min(len(l.text)-l.room, spare/(len(cut)-i))
		l.room += more
		spare -= more
	}
}

func render(sections []section) string {
	var out strings.Builder
	dropped := 0
	for _, s := range sections {
		if s.shown == 0 {
			dropped += len(s.lines)
			continue
		}
		out.WriteString(s.opening())
		for _, l := range s.lines[:s.shown] {
			out.WriteString(l.lead + cutTo(l.text, l.room) + l.tail + "\n")
		}
		out.WriteString(s.rest(s.shown))
	}
	if dropped > 0 {
		fmt.Fprintf(&out, cutSectionsNote, text.Count(dropped, "item"))
	}
	return out.String()
}

// cutTo shortens s to room bytes, and says how many it left out.
func cutTo(s string, room int) string {
	if len(s) <= room {
		return s
	}
	kept := text.Clip(s, room-len(fmt.Sprintf(cutLineNote, len(s))))
	return kept + fmt.Sprintf(cutLineNote, len(s)-len(kept)+len("…"))
}
