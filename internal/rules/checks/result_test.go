package checks

import "testing"

func TestOnlyTheSameTreeAndCommandDecide(t *testing.T) {
	pass := Result{Tree: "t", Command: "make test", Passed: true}
	failure := Result{Tree: "t", Command: "make test"}
	for name, c := range map[string]struct {
		results       []Result
		found, passed bool
	}{
		"nothing on record":       {},
		"a pass":                  {[]Result{pass}, true, true},
		"a failure":               {[]Result{failure}, true, false},
		"a pass of another tree":  {[]Result{{Tree: "u", Command: "make test", Passed: true}}, false, false},
		"a pass of a weaker test": {[]Result{{Tree: "t", Command: "true", Passed: true}}, false, false},
		"a pass, then a failure":  {[]Result{pass, failure}, true, false},
		"a failure, then a pass":  {[]Result{failure, pass}, true, false},
	} {
		got, found := Deciding(c.results, "t", "make test")
		if found != c.found || got.Passed != c.passed {
			t.Errorf("%s: found %t, passed %t", name, found, got.Passed)
		}
	}
}
