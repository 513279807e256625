package replanning

import (
	"slices"
	"strings"
	"testing"
)

func TestSamePlan(t *testing.T) {
	for name, c := range map[string]struct {
		Likeness
		want bool
	}{
		"rewritten in place":  {Likeness{SamePath: true, SameTitle: true, Items: 3, EarlierItems: 3}, true},
		"renamed in place":    {Likeness{SamePath: true, Items: 4, EarlierItems: 3, Shared: 2}, true},
		"the file was reused": {Likeness{SamePath: true, Items: 2, EarlierItems: 2, Shared: 1}, false},
		"moved, and grown":    {Likeness{SameTitle: true, Generic: true, Items: 9, EarlierItems: 2, Shared: 2}, true},
		"only the same items": {Likeness{Items: 3, EarlierItems: 3, Shared: 3}, false},
		"only the same title": {Likeness{SameTitle: true, Items: 2, EarlierItems: 2, Shared: 1}, false},
		"an edited copy": {
			Likeness{SameTitle: true, EarlierFileExists: true, Items: 3, EarlierItems: 3, Shared: 2}, true,
		},
		"from one template": {
			Likeness{SameTitle: true, Generic: true, EarlierFileExists: true, Items: 3, EarlierItems: 3, Shared: 2}, false,
		},
		"a copy with no title": {
			Likeness{SameTitle: true, Generic: true, EarlierFileExists: true, Items: 4, EarlierItems: 3, Shared: 3}, true,
		},
	} {
		if got := c.SamePlan(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestClosest(t *testing.T) {
	elsewhere := Likeness{SameTitle: true, Items: 3, EarlierItems: 3, Shared: 3}
	here := Likeness{SamePath: true, SameTitle: true, Items: 3, EarlierItems: 3, Shared: 1}
	if got := Closest([]Likeness{{}, elsewhere, here, elsewhere}); got != 2 {
		t.Errorf("got %d", got)
	}
}

// items reads words such as "A", ".x" (below the last item that has no dot), "T1=x" (named) and "x:words" (described).
func items(plan string) []Item {
	var list []Item
	heading := None
	for n, word := range strings.Fields(plan) {
		item := Item{Parent: heading}
		word, below := strings.CutPrefix(word, ".")
		if !below {
			item.Parent, heading = None, n
		}
		if name, rest, named := strings.Cut(word, "="); named {
			item.Name, word = name, rest
		}
		item.Title, item.Description, _ = strings.Cut(word, ":")
		list = append(list, item)
	}
	return list
}

func TestPair(t *testing.T) {
	for name, c := range map[string]struct {
		earlier, edited string
		want            []int
	}{
		"added and reordered":        {"a b", "c b a", []int{None, 1, 0}},
		"a title twice":              {"a a", "a a a", []int{0, 1, None}},
		"a title in a new section":   {"A .t", "B .t A .t", []int{None, None, 0, 1}},
		"sections swapped":           {"A .t B .t", "B .t A .t", []int{2, 3, 0, 1}},
		"moved to another section":   {"A .x .y B .z", "A .x B .z .y", []int{0, 1, 3, 4, 2}},
		"a section renamed":          {"A .x .y", "B .x .y .z", []int{0, 1, 2, None}},
		"a section replaced":         {"A .x .t", "B .y .t", []int{None, None, None}},
		"reworded, with a name":      {"T1=a T2=b", "T1=c T2=b", []int{0, 1}},
		"renumbered":                 {"T1=a T2=b", "T1=c T2=a T3=b", []int{None, 0, 1}},
		"reworded, with description": {"a:how b", "c:how d", []int{0, None}},
	} {
		if got := Pair(items(c.edited), items(c.earlier), true); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
	if got := Pair(items("T1=c"), items("T1=a"), false); got[0] != None {
		t.Errorf("a list that was generated afresh kept a name: %v", got)
	}
}
