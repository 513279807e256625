package landing_test

import (
	"testing"

	"github.com/tandem/tandem/internal/rules/landing"
)

func TestFoundation(t *testing.T) {
	line := landing.Graph{"a": {"base"}, "b": {"a"}, "c": {"b"}}
	fork := landing.Graph{"a": {"base"}, "b": {"base"}, "c": {"a", "b"}}
	for name, c := range map[string]struct {
		graph  landing.Graph
		others landing.Set
		want   string
	}{
		"nothing of others'":      {line, nil, ""},
		"the top of the lower":    {line, landing.SetOf("a", "b"), "b"},
		"no work of its own":      {line, landing.SetOf("a", "b", "c"), "c"},
		"others' above its own":   {line, landing.SetOf("b"), ""},
		"two lines of other work": {fork, landing.SetOf("a", "b"), ""},
	} {
		if got := landing.Foundation(c.graph, "c", c.others); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
