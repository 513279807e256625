package classify

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

const maxVerdictLines = 4

// RunsTests reports whether a shell command, which is empty if it is not known, may run tests.
func RunsTests(command string) bool {
	return command == "" || patterns().testCommand.MatchString(command)
}

// ReadOutput classifies what a shell command printed. Only the verdict of a
// test run counts: any other output may be a file or a log that merely contains
// the words.
func ReadOutput(command, output string) Reading {
	p := patterns()
	if !RunsTests(command) {
		return Reading{}
	}
	var failures, passes []string
	for line := range strings.Lines(p.colour.ReplaceAllString(output, "")) {
		line = strings.Trim(strings.Join(strings.Fields(line), " "), "= ")
		if !p.verdict.MatchString(line) {
			continue
		}
		// The timing goes, so that the same result from a second run is seen as a repeat.
		line = text.Clip(p.timing.ReplaceAllString(line, ""), 160)
		if strings.Contains(line, "FAIL") {
			failures = append(failures, line)
		} else {
			passes = append(passes, line)
		}
	}
	lines := slices.Concat(failures, passes)
	if len(lines) == 0 {
		return Reading{}
	}
	verdict := strings.Join(lines[:min(len(lines), maxVerdictLines)], "; ")
	if len(lines) > maxVerdictLines {
		verdict += "; …"
	}
	if command != "" {
		verdict = "`" + text.Clip(text.Line(command), 120) + "`: " + verdict
	}
	return Reading{Statements: []Statement{{journal.Evidence, verdict, sure}}}
}
