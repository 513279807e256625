package tdq

import (
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// A value is a word or a quoted string, until its field says what it means.
type value struct {
	text   string
	quoted bool
	// unset is EMPTY or NULL.
	unset bool
	at    span
}

func (v value) String() string {
	switch {
	case v.unset:
		return "EMPTY"
	case v.quoted:
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(v.text) + `"`
	default:
		return v.text
	}
}

func list(values []value) string {
	written := make([]string, len(values))
	for n, v := range values {
		written[n] = v.String()
	}
	return strings.Join(written, ", ")
}

// compare checks that the field takes the operator and the values, and spells
// the values as the field stores them.
func compare(f *field, op operator, negated bool, opAt span, values []value) (node, error) {
	if op.orders() && f.ordered != nil {
		f = f.ordered
	}
	if !f.kind.takes(op) {
		return nil, opAt.fail("%s cannot be compared with %s", f.name, op).WithHint("%s takes %s", f.name, f.kind.operators())
	}
	if op.orders() && len(values) > 1 {
		return nil, opAt.fail("%s takes one value, not a list", op)
	}
	checked := make([]value, len(values))
	for n, v := range values {
		keyword := !v.quoted && (strings.EqualFold(v.text, "EMPTY") || strings.EqualFold(v.text, "NULL"))
		if op == equal && (keyword || v.text == "") {
			checked[n] = value{unset: true, at: v.at}
			continue
		}
		var err error
		checked[n], err = f.check(op, v)
		if err != nil {
			return nil, err
		}
	}
	return comparison{f, op, negated, checked}, nil
}

func (f *field) check(op operator, v value) (value, error) {
	switch f.kind {
	case wordKind, rankKind:
		if op == contains && strings.Contains(text.Fold(strings.Join(f.words.known, "\n")), text.Fold(v.text)) {
			return v, nil
		}
		word, ok := f.words.parse(v.text)
		if !ok {
			return v, v.at.unknown(f.words.what, v.text, f.words.known)
		}
		return value{text: word, at: v.at}, nil
	case sessionKind:
		if !v.quoted && strings.HasPrefix(v.text, "@") && !strings.EqualFold(v.text, "@me") {
			return v, v.at.unknown("session", v.text, []string{"@me"}).WithHint("use @me, a session's id or its TD_SESSION_ID")
		}
	case numberKind:
		if _, err := strconv.ParseInt(v.text, 10, 64); err != nil {
			return v, v.at.fail("%s takes a whole number here, not %q", f.name, text.Clip(v.text, 40))
		}
	case timeKind:
		// Whether a date can be read does not depend on what day it is.
		if _, _, ok := period(v.text, time.Unix(0, 0)); !ok {
			return v, v.at.fail("cannot read %q as one certain time", text.Clip(v.text, 40)).
				WithHint("write the year first (2027-01-31), or use -7d, -12h, +2w, today, this_week or last_month")
		}
	default:
	}
	return v, nil
}

// period is the stretch of time that a value names, from its first microsecond
// to just after its last. Hours and timestamps name an instant; all else, a day.
func period(word string, now time.Time) (from, to int64, ok bool) {
	if at, ok := instant(word, now); ok {
		return at.UnixMicro(), at.UnixMicro() + 1, true
	}
	monday := now.AddDate(0, 0, -(int(now.Weekday())+6)%7)
	var day todo.Date
	switch strings.ReplaceAll(strings.ToLower(word), "-", "_") {
	case "this_week":
		day = todo.DateOf(monday)
	case "last_week":
		day = todo.DateOf(monday.AddDate(0, 0, -7))
	case "this_month":
		day = todo.DateOf(now.AddDate(0, 0, 1-now.Day()))
	case "last_month":
		day = todo.DateOf(now.AddDate(0, -1, 1-now.Day()))
	default:
		var err error
		day, err = todo.ParseDate(word, now)
		if err != nil {
			return 0, 0, false
		}
	}
	start := midnight(day, now.Location())
	return start.UnixMicro(), start.AddDate(0, 0, 1).UnixMicro(), true
}

func instant(word string, now time.Time) (time.Time, bool) {
	if strings.EqualFold(word, "now") {
		return now, true
	}
	if count, ok := strings.CutSuffix(strings.ToLower(word), "h"); ok {
		hours, err := strconv.ParseInt(count, 10, 20)
		return now.Add(time.Duration(hours) * time.Hour), err == nil
	}
	stamp := strings.Replace(strings.ToUpper(word), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, stamp, now.Location()); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}

// midnight is when a day starts, or the zero time for no day.
func midnight(day todo.Date, zone *time.Location) time.Time {
	if day == "" {
		return time.Time{}
	}
	start, _ := time.ParseInLocation(time.DateOnly, string(day), zone) // a Date has this layout
	return start
}
