package landing_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/rules/landing"
)

func TestNarrowing(t *testing.T) {
	lacks := func(issue string) func(string) bool {
		return func(merged string) bool { return !strings.Contains(merged, issue) }
	}
	for name, c := range map[string]struct {
		batch   string // a letter for each issue
		passed  int
		passes  func(merged string) bool
		culprit string
		checked []int
	}{
		"one issue":  {batch: "a", passes: lacks("a"), culprit: "a"},
		"the first":  {batch: "abcdefgh", passes: lacks("a"), culprit: "a", checked: []int{4, 2, 1}},
		"the last":   {batch: "abcdefgh", passes: lacks("h"), culprit: "h", checked: []int{4, 6, 7}},
		"an odd one": {batch: "abcde", passes: lacks("c"), culprit: "c", checked: []int{2, 3}},
		"the earlier of two that each fail": {
			batch: "abcdefgh", culprit: "c", checked: []int{4, 2, 3},
			passes: func(merged string) bool { return !strings.ContainsAny(merged, "cg") },
		},
		"the later of two that fail together": {
			batch: "abcdefgh", culprit: "f", checked: []int{4, 6, 5},
			passes: func(merged string) bool { return lacks("b")(merged) || lacks("f")(merged) },
		},
		"what passed is not checked again": {batch: "abcdefgh", passed: 6, passes: lacks("h"), culprit: "h", checked: []int{7}},
		"a base that fails": {
			batch: "abcd", culprit: "a", checked: []int{2, 1},
			passes: func(string) bool { return false },
		},
		"a base that fails, a fix, and then a fault": {
			batch: "abcd", culprit: "d", checked: []int{2, 3},
			passes: func(merged string) bool { return !lacks("b")(merged) && lacks("d")(merged) },
		},
	} {
		narrowing := landing.Narrowing{Passes: c.passed, Fails: len(c.batch)}
		var checked []int
		for count, more := narrowing.Next(); more; count, more = narrowing.Next() {
			checked = append(checked, count)
			narrowing = narrowing.After(count, c.passes(c.batch[:count]))
		}
		culprit := string(c.batch[narrowing.Culprit()])
		if culprit != c.culprit || !slices.Equal(checked, c.checked) {
			t.Errorf("%s: blamed %s after checking %v, want %s after %v", name, culprit, checked, c.culprit, c.checked)
		}
	}
}
