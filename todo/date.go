package todo

import (
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Date is a calendar day, as YYYY-MM-DD, so that dates compare as strings.
// The empty Date is no date.
type Date string

// DateOf is the day of t, in t's own zone.
func DateOf(t time.Time) Date { return Date(t.Format(time.DateOnly)) }

// ParseDate reads a day as people type it: 2027-01-31, 31 Jan 2027, today,
// tomorrow, a weekday (the next one), next-week, next-month, or a distance such
// as +3d, 2w or -1m. It refuses 01/02/2027, which has two meanings.
func ParseDate(input string, now time.Time) (Date, error) {
	input = strings.TrimSpace(input)
	if day, ok := relativeDay(strings.ToLower(input), now); ok && day.Year() >= 1 && day.Year() <= 9999 {
		return DateOf(day), nil
	}
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", time.RFC3339, time.DateTime,
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
	} {
		if day, err := time.Parse(layout, strings.ReplaceAll(input, ",", "")); err == nil {
			return DateOf(day), nil
		}
	}
	return "", fault.New(fault.InvalidInput, "cannot read %q as one certain day", text.Clip(input, 40)).
		WithHint("write the year first (2027-01-31), or use today, tomorrow, friday, +3d, +2w or +1m")
}

func relativeDay(word string, now time.Time) (time.Time, bool) {
	switch word = strings.NewReplacer("next ", "next-", "next_", "next-").Replace(word); word {
	case "":
		return now, false
	case "yesterday":
		word = "-1d"
	case "today":
		word = "0d"
	case "tomorrow":
		word = "1d"
	case "next-week":
		word = "monday"
	case "next-month":
		return now.AddDate(0, 1, 1-now.Day()), true
	}
	for ahead := 1; ahead <= 7; ahead++ {
		day := now.AddDate(0, 0, ahead)
		if name := strings.ToLower(day.Weekday().String()); word == name || word == name[:3] {
			return day, true
		}
	}
	n, err := strconv.ParseInt(word[:len(word)-1], 10, 20)
	switch unit := word[len(word)-1]; {
	case err != nil:
		return now, false
	case unit == 'm':
		return now.AddDate(0, int(n), 0), true
	case unit == 'w':
		return now.AddDate(0, 0, 7*int(n)), true
	default:
		return now.AddDate(0, 0, int(n)), unit == 'd'
	}
}
