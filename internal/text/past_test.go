package text_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/internal/text"
)

func TestParsePast(t *testing.T) {
	now := time.Date(2027, 2, 3, 9, 30, 0, 0, time.FixedZone("", 3600)) // a Wednesday
	for input, want := range map[string]string{
		"8h":                   "02-03 01:30",
		"-90m":                 "02-03 08:00",
		" 2 Days ago":          "02-01 09:30",
		"1 week":               "01-27 09:30",
		"Yesterday":            "02-02 00:00",
		"today":                "02-03 00:00",
		"monday":               "02-01 00:00",
		"thu":                  "01-28 00:00",
		"9:00":                 "02-03 09:00",
		"18:00":                "02-02 18:00",
		"9AM":                  "02-03 09:00",
		"6:30 pm":              "02-02 18:30",
		"yesterday 18:00":      "02-02 18:00",
		"Monday at 9am":        "02-01 09:00",
		"Jan 31":               "01-31 00:00",
		"25 December":          "12-25 00:00",
		"monday 25":            "",
		"2027-01-31":           "01-31 00:00",
		"31 jan 2027":          "01-31 00:00",
		"2027-01-31 18:05":     "01-31 18:05",
		"2027-01-31t18:05:00z": "01-31 19:05",
		"01/02/2027":           "",
		"3":                    "",
		"":                     "",
	} {
		moment, err := text.ParsePast(input, now)
		got := moment.In(now.Location()).Format("01-02 15:04")
		if err != nil {
			got = ""
		}
		if got != want {
			t.Errorf("%q: got %q (%v), want %q", input, got, err, want)
		}
	}
}
