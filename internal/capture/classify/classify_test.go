package classify_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/journal"
)

type example struct {
	label journal.Type
	text  string
}

// examples reads a model-labelled set: a type, a tab and a text on each line.
func examples(t *testing.T, name string) []example {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	var set []example
	for line := range strings.Lines(string(data)) {
		label, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		set = append(set, example{journal.Type(label), strings.ReplaceAll(text, `\n`, "\n")})
	}
	return set
}

func TestTheTuningSet(t *testing.T) {
	for _, e := range examples(t, "tuning.tsv") {
		if got := classify.Best(e.text).Type; got != e.label {
			t.Errorf("%s, want %s: %s", got, e.label, e.text)
		}
	}
}

func TestAReplyYieldsEachStatementAndNothingFromItsCode(t *testing.T) {
	reading := classify.Read("Done.\r\n\r\n- **A set** won't work because replicas, e.g. these, share nothing. I'll go with `a. b`.\n" +
		"```\n// We decided to use tabs.\n```\n> We ruled out spaces.\n")
	var got []string
	for _, s := range reading.Statements {
		got = append(got, string(s.Type)+": "+s.Text)
	}
	const want = "rejection: A set won't work because replicas, e.g. these, share nothing.|decision: I'll go with `a. b`."
	if strings.Join(got, "|") != want || reading.Unsure {
		t.Errorf("got %q, unsure %t", got, reading.Unsure)
	}
}

func TestOnlyProseIsWorthAskingAModelAbout(t *testing.T) {
	for text, want := range map[string]bool{
		"The importer reads the whole file into memory first.": true,
		"Yes, go on.": false,
		"Could you look at the importer for me today?":  false,
		"Let me read the importer and its tests first.": false,
		"```\nthe importer reads the whole file\n```":   false,
	} {
		if got := classify.Read(text).Unsure; got != want {
			t.Errorf("%q: unsure is %t", text, got)
		}
	}
}

func TestOutputIsEvidenceOnlyFromATestRun(t *testing.T) {
	for _, test := range [][3]string{
		{"cd api && go test ./...", "ok  \ta/b\t0.41s\n--- FAIL: TestX (0.31s)\n", "`cd api && go test ./...`: --- FAIL: TestX; ok a/b"},
		{"python -m pytest -q", "..\n===== \x1b[32m2 passed\x1b[0m in 0.12s =====", "`python -m pytest -q`: 2 passed"},
		{"npm test", "Tests:       1 failed, 4 passed, 5 total", "`npm test`: Tests: 1 failed, 4 passed, 5 total"},
		{"cat test.log", "ok  \ta/b\t0.41s", ""},
		{"td context td-a1b2c3", "We decided to use an outbox.\n12 passed", ""},
	} {
		got := ""
		for _, s := range classify.ReadOutput(test[0], test[1]).Statements {
			got += s.Text
		}
		if got != test[2] {
			t.Errorf("got %q, want %q", got, test[2])
		}
	}
}

// The held-out set was written after the cues, and must never be used to tune
// them. docs/capture.md states the figures that this test logs.
func TestTheHeldOutSet(t *testing.T) {
	var recorded, right, statements, noiseRecorded float64
	set := examples(t, "heldout.tsv")
	for _, e := range set {
		if e.label != classify.None {
			statements++
		}
		switch got := classify.Best(e.text).Type; {
		case got == classify.None:
			continue
		case got == e.label:
			right++
		case e.label == classify.None:
			noiseRecorded++
		}
		recorded++
	}
	precision, recall := right/recorded, right/statements
	t.Logf("%d texts, %v statements; %v recorded, %v rightly, %v of them noise: precision %.2f, recall %.2f",
		len(set), statements, recorded, right, noiseRecorded, precision, recall)
	if precision < 0.9 || recall < 0.5 {
		t.Error("below the aim of precision 0.9 at recall 0.5")
	}
}
