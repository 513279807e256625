package tdq_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/query/tdq"
)

func spellings() map[string]string {
	return map[string]string{
		"":                               "",
		"a OR b c":                       `"a" OR ("b" AND "c")`,
		"STATUS:In-Progress":             "status = in_progress",
		"type = story -label(ui)":        "type = feature AND NOT label(ui)",
		"priority <= 1 && !is(review)":   "priority <= P1 AND NOT is(review)",
		`status \!= closed`:              "status != closed",
		"status not in (open,blocked)":   "status != (open, blocked)",
		"title ~ 2fa café src/auth":      `title ~ 2fa AND "café" AND "src/auth"`,
		"sign in don't":                  `"sign" AND "in" AND "don't"`,
		"labels:area:auth":               "labels = area:auth",
		`title = 'a \"b\"\n' x`:          `title = "a \"b\"\n" AND "x"`,
		"title ~ “two words”":            `title ~ "two words"`,
		"closed = null or title ~ empty": "closed = EMPTY OR title ~ empty",
		"Sort:-Created_at is (open)":     "is(open) sort:-created",
		"a sort:id OR b":                 `"a" OR "b" sort:id`,
		"\ufeffa\r\n\tb":                 `"a" AND "b"`,
		"due<2027-01-31T10:00:00Z":       "due < 2027-01-31T10:00:00Z",
	}
}

func TestParse(t *testing.T) {
	for source, want := range spellings() {
		if q, err := tdq.Parse(source); err != nil || q.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", source, q, err, want)
		}
	}
}

func TestParseErrorsPointAtTheMistake(t *testing.T) {
	for _, c := range []struct{ source, caret, message string }{
		{"stauts = open", "^^^^^^", `unknown field "stauts": did you mean status?`},
		{"status = opne", "         ^^^^", `unknown status "opne": did you mean open?`},
		{"is(progress)", "   ^^^^^^^^", `unknown status "progress": did you mean in_progress?`},
		{"is(finished)", "   ^^^^^^^^", `unknown status "finished"`},
		{"status ~ opne", "         ^^^^", `unknown status "opne": did you mean open?`},
		{"type IN (bug, featur)", "              ^^^^^^", `unknown type "featur": did you mean feature?`},
		{"log.type = decison", "           ^^^^^^^", `unknown entry type "decison": did you mean decision?`},
		{"日本 rewrok()", "     ^^^^^^", `unknown function "rewrok": did you mean rework?`},
		{"assignee = @em", "           ^^^", `unknown session "@em": did you mean @me?`},
		{"has(lables)", "    ^^^^^^", `unknown field "lables": did you mean labels?`},
		{"sort:craeted", "     ^^^^^^^", `unknown sort field "craeted": did you mean created?`},
		{"sort:id sort:title", "        ^^^^^^^^^^", "a query takes one sort: at most"},
		{"type = bug AND", "              ^", "expected a condition, but the query ends"},
		{"title = AND x", "        ^^^", `expected a value, found "AND"`},
		{"(status = open", "^", "this ( is never closed"},
		{"a)", " ^", "this ) closes nothing"},
		{`title ~ "a`, "        ^", "this quote is never closed"},
		{"created ~ today", "        ^", "created cannot be compared with ~"},
		{"points > (1, 2)", "       ^", "> takes one value, not a list"},
		{"points = many", "         ^^^^", `points takes a whole number here, not "many"`},
		{"due < 01/02/2027", "      ^^^^^^^^^^", `cannot read "01/02/2027" as one certain time`},
		{"stale()", "^^^^^^^", "stale was given 0 values: write stale(DAYS)"},
		{"note.title ~ x", "^^^^^^^^^^", "a note belongs to no issue, so a query cannot ask about it"},
	} {
		_, err := tdq.Parse(c.source)
		if want := c.message + "\n  " + c.source + "\n  " + c.caret; !fault.Is(err, fault.InvalidInput) || err.Error() != want {
			t.Errorf("got:\n%v\nwant:\n%s", err, want)
		}
	}
}

func TestParseLimits(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat("(", depth) + "a" + strings.Repeat(")", depth) }
	if _, err := tdq.Parse(nested(50)); err != nil {
		t.Error(err)
	}
	for source, want := range map[string]string{
		nested(51):                      "nests more than 50 deep",
		strings.Repeat("!", 5000) + "a": "nests more than 50 deep",
		strings.Repeat("a", 16<<10+1):   "the limit is 16384",
		"title ~ \xff":                  "not valid UTF-8",
	} {
		if _, err := tdq.Parse(source); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 250 {
			t.Errorf("got %v, want a short error with %q", err, want)
		}
	}
}

// Any text is refused with a reason, or is a query that runs and that means the
// same in its standard spelling.
func FuzzParse(f *testing.F) {
	for source := range spellings() {
		f.Add(source)
	}
	for _, term := range append(tdq.Fields(), tdq.Functions()...) {
		f.Add(term.Name + " != (EMPTY, 1)")
	}
	f.Fuzz(func(t *testing.T, source string) {
		p := sample()
		found, err := p.find(source)
		if fault.Is(err, fault.InvalidInput) || fault.Is(err, fault.NotFound) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		q, _ := tdq.Parse(source)
		again, err := p.find(q.String())
		if err != nil && len(source) < 50 { // a longer one may outgrow the limits
			t.Fatalf("%q: %v", q, err)
		}
		if err == nil && len(again) != len(found) {
			t.Fatalf("%q finds %v, but %q finds %v", source, found, q, again)
		}
	})
}
