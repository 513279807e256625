package agent

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// reset is when a limit ends, or the zero time if the error does not say.
func (t trouble) reset(now time.Time) time.Time {
	if !t.resetAt.IsZero() {
		return t.resetAt
	}
	if t.retryAfter > 0 {
		return now.Add(t.retryAfter)
	}
	if stamp := regexp.MustCompile(`\|(\d{10})\b`).FindStringSubmatch(t.message); stamp != nil {
		seconds, _ := strconv.ParseInt(stamp[1], 10, 64)
		return time.Unix(seconds, 0)
	}
	if wait := waitNamedIn(t.message); wait > 0 {
		return now.Add(wait)
	}
	return timeNamedIn(t.message, now)
}

// waitNamedIn reads "try again in 2 hours 5 minutes", "retry in 34.5s" or "reset after 1h2m3s".
func waitNamedIn(message string) time.Duration {
	const amount = `(\d+(?:\.\d+)?) ?(ms|[dhms])[a-z]*`
	phrase := regexp.MustCompile(`(?:again|retry|resets?) (?:in|after) (?:` + amount + `(?:,? and |,? )?)+`)
	units := map[string]time.Duration{
		"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second, "ms": time.Millisecond,
	}
	var wait time.Duration
	named := phrase.FindString(strings.ToLower(message))
	for _, part := range regexp.MustCompile(amount).FindAllStringSubmatch(named, -1) {
		count, _ := strconv.ParseFloat(part[1], 64)
		wait += time.Duration(count * float64(units[part[2]]))
	}
	return wait
}

// timeNamedIn reads "try again at Dec 26th, 2026 3:05 PM" or "resets 3pm (Europe/Paris)" as the next such time.
func timeNamedIn(message string, now time.Time) time.Time {
	const date = `(?:([a-z]{3}) (\d\d?)[a-z]*,? (?:\d{4},? )?(?:at )?)?`
	const clock = `(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`
	match := regexp.MustCompile(`(?i)(?:again|resets?) (?:at |on )?` + date + clock).FindStringSubmatch(message)
	if match == nil {
		return time.Time{}
	}
	monthName, half, zoneName := match[1], match[5], match[6]
	day, _ := strconv.Atoi(match[2])
	hour, _ := strconv.Atoi(match[3])
	minute, _ := strconv.Atoi(match[4])
	hour %= 12
	if strings.EqualFold(half, "pm") {
		hour += 12
	}
	if zone, err := time.LoadLocation(zoneName); err == nil && zoneName != "" {
		now = now.In(zone)
	}

	// The seconds are left out, so a time in this very minute is not tomorrow's.
	earliest := now.Add(-time.Minute)
	month, err := time.Parse("Jan", monthName)
	if err != nil {
		at := time.Date(now.Year(), now.Month(), now.Day(), hour, minute, 0, 0, now.Location())
		if at.Before(earliest) {
			return at.AddDate(0, 0, 1)
		}
		return at
	}
	at := time.Date(now.Year(), month.Month(), day, hour, minute, 0, 0, now.Location())
	if at.Before(now.AddDate(0, -6, 0)) {
		return at.AddDate(1, 0, 0)
	}
	return at
}
