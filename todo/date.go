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
	day, ok := relativeDay(strings.ToLower(input), now)
	fourDigitYear := day.Year() >= 1 && day.Year() <= 9999
	if ok && fourDigitYear {
		return DateOf(day), nil
	}
	for _, layout := range []string{
		"2006-1-2", "2006/1/2", "2006.1.2", time.RFC3339, time.DateTime,
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
	} {
		day, err := time.Parse(layout, strings.ReplaceAll(input, ",", ""))
		if err == nil {
			return DateOf(day), nil
		}
	}
	return "", fault.New(fault.InvalidInput, "cannot read %q as one certain day", text.Clip(input, 40)).
		WithHint("write the year first (2027-01-31), or use today, tomorrow, friday, +3d, +2w or +1m")
}

// relativeDay reads a day that is given in relation to now, in lower case.
func relativeDay(word string, now time.Time) (time.Time, bool) {
	word = strings.NewReplacer("next ", "next-", "next_", "next-").Replace(word)
	switch word {
	case "":
		return now, false
	case "yesterday":
		return now.AddDate(0, 0, -1), true
	case "today":
		return now, true
	case "tomorrow":
		return now.AddDate(0, 0, 1), true
	case "next-week":
		return nextWeekday("monday", now)
	case "next-month":
		return now.AddDate(0, 1, 1-now.Day()), true // the first of that month
	}
	if day, ok := nextWeekday(word, now); ok {
		return day, true
	}
	return dayAtDistance(word, now)
}

// nextWeekday finds the first day after now that has a name such as "friday" or "fri".
func nextWeekday(word string, now time.Time) (time.Time, bool) {
	for ahead := 1; ahead <= 7; ahead++ {
		day := now.AddDate(0, 0, ahead)
		name := strings.ToLower(day.Weekday().String())
		if word == name || word == name[:3] {
			return day, true
		}
	}
	return now, false
}

// dayAtDistance reads a number of days, weeks or months, such as "+3d" or "-1m".
func dayAtDistance(word string, now time.Time) (time.Time, bool) {
	number, unit := word[:len(word)-1], word[len(word)-1]
	const bits = 20 // enough for any real distance, and too few for AddDate to overflow
	n, err := strconv.ParseInt(number, 10, bits)
	if err != nil {
		return now, false
	}
	switch unit {
	case 'd':
		return now.AddDate(0, 0, int(n)), true
	case 'w':
		return now.AddDate(0, 0, 7*int(n)), true
	case 'm':
		return now.AddDate(0, int(n), 0), true
	default:
		return now, false
	}
}
