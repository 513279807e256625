package text

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// ParsePast reads a moment in the past as people type it: a length of time ago (8h, 2 days ago), a day (yesterday,
// monday, 31 jan, 2027-01-31), the last time of day (18:00, 6pm), or a day with a time. With no zone it is in now's.
func ParsePast(input string, now time.Time) (time.Time, error) {
	typed := strings.Join(strings.Fields(input), " ")
	word := strings.ToLower(typed)
	if ago, ok := lengthAgo(word); ok {
		return now.Add(-ago), nil
	}
	if day, ok := pastDay(word, now); ok {
		return day, nil
	}
	if day, ok := pastDate(word, now); ok {
		return day, nil
	}
	if moment, ok := atClock(now, word); ok {
		if moment.After(now) {
			moment = moment.AddDate(0, 0, -1)
		}
		return moment, nil
	}
	dayName, clock, _ := strings.Cut(word, " ")
	if day, ok := pastDay(dayName, now); ok {
		if moment, ok := atClock(day, strings.TrimPrefix(clock, "at ")); ok {
			return moment, nil
		}
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04",
		"2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2", "2006/1/2", "2006.1.2",
		"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006",
	} {
		moment, err := time.ParseInLocation(layout, strings.ToUpper(strings.ReplaceAll(typed, ",", "")), now.Location())
		if err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fault.New(fault.InvalidInput, "cannot read %q as one certain time", Clip(input, 40)).
		WithHint("write it like 8h, 2d, yesterday, monday, 18:00, 2027-01-31 or '2027-01-31 18:00'")
}

// atClock is a day at a time such as "18:00", "9am" or "6:30 pm".
func atClock(day time.Time, word string) (time.Time, bool) {
	for _, layout := range []string{"15:04", "15:04:05", "3pm", "3:04pm"} {
		if clock, err := time.Parse(layout, strings.ReplaceAll(word, " ", "")); err == nil {
			hour, minute, second := clock.Clock()
			return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, 0, day.Location()), true
		}
	}
	return time.Time{}, false
}

// pastDate finds the start of the last day with a date such as "31 jan".
func pastDate(word string, now time.Time) (time.Time, bool) {
	for _, layout := range []string{"2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
		for _, year := range []int{now.Year(), now.Year() - 1} {
			day, err := time.ParseInLocation(layout, fmt.Sprint(word, " ", year), now.Location())
			if err == nil && !day.After(now) {
				return day, true
			}
		}
	}
	return time.Time{}, false
}

// lengthAgo reads "8h", "-8h" and "8 hours ago".
func lengthAgo(word string) (time.Duration, bool) {
	word = strings.TrimPrefix(strings.TrimSuffix(word, " ago"), "-")
	for _, unit := range []string{"second", "minute", "hour", "day", "week"} {
		if number, ok := strings.CutSuffix(strings.TrimSuffix(word, "s"), unit); ok {
			word = strings.TrimSpace(number) + unit[:1]
		}
	}
	length, err := ParseDuration(word)
	return length, err == nil
}

// pastDay finds the start of today, of yesterday, or of the last day with a name such as "monday" or "mon".
func pastDay(word string, now time.Time) (time.Time, bool) {
	for ago := range 7 {
		day := time.Date(now.Year(), now.Month(), now.Day()-ago, 0, 0, 0, 0, now.Location())
		name := strings.ToLower(day.Weekday().String())
		relative := map[int]string{0: "today", 1: "yesterday"}[ago]
		if word != "" && slices.Contains([]string{relative, name, name[:3]}, word) {
			return day, true
		}
	}
	return time.Time{}, false
}
