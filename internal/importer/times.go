package importer

import (
	"strconv"
	"strings"
	"time"
)

// parseTime reads every spelling of a time that has only one meaning, so not 01/02/2027. A time without a zone is in
// UTC, as SQLite writes it.
func parseTime(written string) (time.Time, bool) {
	if t, err := time.Parse(time.RFC3339, written); err == nil {
		return t, fitsInJSON(t)
	}
	if t, ok := parseUnixTime(written); ok {
		return t, true
	}
	// Old databases of td hold Go's own spelling, which ends with a reading of the monotonic clock: "m=+0.01".
	written, _, _ = strings.Cut(strings.ToUpper(written), " M=")
	written = strings.TrimSuffix(written, " UTC")
	written = strings.TrimSuffix(written, " GMT")

	days := []string{
		"2006-1-2", "2006/1/2", "20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006",
		"Jan 2, 2006", "January 2, 2006", "Mon, 2 Jan 2006",
	}
	clocks := []string{" 15:04:05", "T15:04:05", " 15:04", "T15:04", "T150405", " 3:04:05 PM", " 3:04 PM", ""}
	zones := []string{"Z07:00", "", "Z0700", "Z07", " Z07:00", " -0700", " -0700 MST"}
	for _, day := range days {
		for _, clock := range clocks {
			for _, zone := range zones {
				if t, err := time.Parse(day+clock+zone, written); err == nil {
					return t, fitsInJSON(t)
				}
			}
		}
	}
	return time.Time{}, false
}

// parseUnixTime reads seconds or milliseconds since 1970. For times from 1973 on, the size of the number tells which.
// A smaller number, such as 20270131, is not taken for either.
func parseUnixTime(written string) (time.Time, bool) {
	const leastSeconds, leastMillis, tooLarge = 1e8, 1e11, 1e14
	n, err := strconv.ParseFloat(written, 64)
	plausible := err == nil && n >= leastSeconds && n < tooLarge
	if !plausible {
		return time.Time{}, false
	}
	if n < leastMillis {
		n *= 1000
	}
	return time.UnixMilli(int64(n)).UTC(), true
}

// fitsInJSON reports whether a time has a year of four digits, without which encoding/json refuses it.
func fitsInJSON(t time.Time) bool { return t.UTC().Year() >= 0 && t.UTC().Year() <= 9999 }

// firstKnown returns the first of the times that is not zero.
func firstKnown(times ...time.Time) time.Time {
	for _, t := range times {
		if !t.IsZero() {
			return t
		}
	}
	return time.Time{}
}
