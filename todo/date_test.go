package todo

import (
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	friday := time.Date(2026, 12, 25, 23, 30, 0, 0, time.FixedZone("", -8*3600))
	for typed, want := range map[string]Date{
		"2027-01-31": "2027-01-31", " 2027/1/5 ": "2027-01-05", "31 jan 2027": "2027-01-31", "January 5, 2027": "2027-01-05",
		"2027-01-31T23:00:00-08:00": "2027-01-31",
		"Today":                     "2026-12-25", "tomorrow": "2026-12-26", "friday": "2027-01-01", "MON": "2026-12-28",
		"next week": "2026-12-28", "next-month": "2027-01-01", "+3d": "2026-12-28", "2w": "2027-01-08", "-1m": "2026-11-25",
		"01/02/2027": "", "2027-02-30": "", "": "", "d": "", "3y": "", "+500000w": "", "é": "",
	} {
		if got, err := ParseDate(typed, friday); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseDate(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
}

func FuzzParseDate(f *testing.F) {
	f.Add("+3d")
	f.Add("31 Jan 2027")
	f.Fuzz(func(t *testing.T, typed string) {
		now := time.Date(2026, 12, 25, 0, 0, 0, 0, time.UTC)
		if day, err := ParseDate(typed, now); err == nil {
			if again, _ := ParseDate(string(day), now); again != day {
				t.Errorf("%q is %q, which reads as %q", typed, day, again)
			}
		}
	})
}
