package present

import (
	"fmt"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/text/palette"
)

// Progress says how far an epic has come, as in "2/5 closed (1 to land)".
func Progress(p coord.Progress) string {
	count := fmt.Sprintf("%d/%d closed", p.Closed, p.Total)
	if p.ToLand > 0 {
		count += fmt.Sprintf(" (%d to land)", p.ToLand)
	}
	return count
}

// Synced says what became of a workspace that was to be brought up to its base. Each cell is a line.
func Synced(s coord.Synced) []Cell {
	with := s.Base
	if s.StackedOn != "" {
		with += " and " + s.StackedOn
	}
	say := func(style, format string, args ...any) []Cell { return []Cell{{fmt.Sprintf(format, args...), style}} }
	switch {
	case s.Error != nil:
		lines := say(palette.Yellow, "LEFT ALONE %s (%s): %s", s.Name, s.Outcome, s.Error.Message)
		if s.Error.Hint != "" {
			lines = append(lines, Cell{"  " + s.Error.Hint, palette.Faint})
		}
		return lines
	case s.Outcome == coord.SyncCurrent:
		return say(plain, "UP TO DATE %s with %s", s.Name, with)
	case s.Rebased:
		return say(plain, "RESTACKED %s on %s, at %s", s.Name, with, text.ShortCommit(s.Commit))
	default:
		return say(plain, "SYNCED %s with %s, at %s", s.Name, with, text.ShortCommit(s.Commit))
	}
}
