package workspace_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/workspace"
)

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b workspace.Pattern
		want bool
	}{
		{"src/a.go", "src/**", true},
		{"src/*.go", "src/a*", true},
		{"src/*.go", "src/*.md", false},
		{"src/*.go", "src/sub/a.go", false},
		{"src/", "**/*.md", true},
		{"src", "**/*.md", true},
		{"src/", "src2/a.go", false},
		{"src/a.go", "**/*.md", false},
		{"src/a.go", "src/a.go.bak", false},
		{"v1.2", "v1.2/*.go", true},
		{"a.go", "**/a.go", true},
		{"src/*/", "src/a.go", false},
		{"src/*/", "src/a/b/c.go", true},
		{"{cmd,docs}/**", "docs/a.md", true},
		{"*.{go,md}", "*.{c,h}", false},
		{"[a-m]*.go", "[n-z]*.go", false},
		{"[a-m]*.go", "[!a-l]*", true},
		{"документы/?.md", "*/я.*", true},
		{`app/\[id\]/page.tsx`, "app/[id]/page.tsx", true},
		{`app/\[id\]/page.tsx`, "app/i/page.tsx", false},
		{"README.md", "readme.md", false},
	} {
		if ab, ba := c.a.Overlaps(c.b, workspace.MatchCase), c.b.Overlaps(c.a, workspace.MatchCase); ab != c.want || ba != c.want {
			t.Errorf("%s and %s: %v, and %v the other way round; want %v", c.a, c.b, ab, ba, c.want)
		}
	}
}

func TestIgnoreCase(t *testing.T) {
	p := workspace.Pattern("Docs/[A-C]*.MD")
	if !p.Overlaps("docs/b*", workspace.IgnoreCase) || !p.Covers("DOCS/b.md", workspace.IgnoreCase) {
		t.Error("letter case told two names apart")
	}
}

func TestLiteralCoversOnlyItsFile(t *testing.T) {
	p := workspace.Literal(`a*[b]{c}\.go`)
	if !p.Covers(`a*[b]{c}\.go`, workspace.MatchCase) || p.Covers("axbc.go", workspace.MatchCase) {
		t.Errorf("%s is read as a glob", p)
	}
}

func TestParsePattern(t *testing.T) {
	for typed, want := range map[string]workspace.Pattern{"./src//a.go": "src/a.go", "a/../b/": "b/", ".": "**"} {
		if got, err := workspace.ParsePattern(typed); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", typed, got, err, want)
		}
	}
	for _, typed := range []string{
		"", "../a", "/etc", "a[", "{a", "[a/b]", "a\x1b[2J", "\xff", strings.Repeat("{a,b}", 200), strings.Repeat("a", 2000),
	} {
		if _, err := workspace.ParsePattern(typed); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%q: got %v, want it refused", typed, err)
		}
	}
}

func TestAPatternsLimitIsInCharacters(t *testing.T) {
	if _, err := workspace.ParsePattern(strings.Repeat("é", 1024)); err != nil {
		t.Error(err)
	}
	if _, err := workspace.ParsePattern(strings.Repeat("a", 1025)); !fault.Is(err, fault.InvalidInput) {
		t.Errorf("got %v for 1,025 characters, want it refused", err)
	}
}

func TestSplitPatternsKeepsBracesWhole(t *testing.T) {
	got := strings.Join(workspace.SplitPatterns("src/*.{go,md}, docs/,,"), " ")
	if want := "src/*.{go,md} docs/"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestIncludes(t *testing.T) {
	for _, c := range []struct {
		whole, part workspace.Pattern
		want        bool
	}{
		{"**", "src/*.go", true},
		{"src/", "src/*.go", true},
		{"src/**", "src/*.go", true},
		{"src/*.go", "src/a.go", true},
		{"src/a.go", "src/", false},
		{"src/*.go", "src/a*", false},
		{"src/", "src2/a.go", false},
	} {
		if got := c.whole.Includes(c.part, workspace.MatchCase); got != c.want {
			t.Errorf("%s includes %s: got %t", c.whole, c.part, got)
		}
	}
}

// Every path of up to three short names is matched against random globs by
// doublestar itself. Two globs that match one path must overlap.
func TestOverlapAgainstBruteForce(t *testing.T) {
	paths := everyPath()
	random := rand.New(rand.NewPCG(1, 2))
	globs := make([]workspace.Pattern, 150)
	matches := make([][]int, len(globs))
	for g := range globs {
		globs[g] = randomGlob(random)
		for n, file := range paths {
			matched := matchesByDoublestar(string(globs[g]), file)
			if matched {
				matches[g] = append(matches[g], n)
				if stem := globs[g].Stem(); stem != "" && !strings.HasPrefix(file+"/", stem+"/") {
					t.Fatalf("%s matches %s, which is outside its stem %s", globs[g], file, stem)
				}
			}
			if _, plain := globs[g].Name(); !plain && globs[g].Covers(file, workspace.MatchCase) != matched {
				t.Fatalf("%s on %s: doublestar says %v", globs[g], file, matched)
			}
		}
	}
	var shared, apart int
	for g, a := range globs {
		for h, b := range globs {
			overlaps := a.Overlaps(b, workspace.MatchCase)
			witness := slices.IndexFunc(matches[g], func(n int) bool {
				_, found := slices.BinarySearch(matches[h], n)
				return found
			})
			switch {
			case overlaps != b.Overlaps(a, workspace.MatchCase):
				t.Fatalf("%s and %s: the order matters", a, b)
			case witness >= 0 && !overlaps:
				t.Fatalf("%s and %s both match %s, but do not overlap", a, b, paths[matches[g][witness]])
			case witness >= 0:
				shared++
			case !overlaps:
				apart++
			}
		}
	}
	if pairs := len(globs) * len(globs); shared < pairs/10 || apart < pairs/4 {
		t.Errorf("of %d pairs, only %d share a path and %d are found apart", pairs, shared, apart)
	}
}

// matchesByDoublestar gives it one name at a time, since its negated classes
// would match a slash.
func matchesByDoublestar(glob, file string) bool {
	var match func(parts, names []string) bool
	match = func(parts, names []string) bool {
		switch {
		case len(parts) == 0:
			return len(names) == 0
		case parts[0] == "**":
			return match(parts[1:], names) || len(names) > 0 && match(parts, names[1:])
		default:
			return len(names) > 0 && doublestar.MatchUnvalidated(parts[0], names[0]) && match(parts[1:], names[1:])
		}
	}
	return match(strings.Split(glob, "/"), strings.Split(file, "/"))
}

func everyPath() []string {
	names := []string{"a", "b", "c", "aa", "ab", "ba", "ca", "a.b", "b.a", "abc"}
	paths := slices.Clone(names)
	for _, first := range names {
		for _, second := range names {
			paths = append(paths, first+"/"+second)
			for _, third := range names {
				paths = append(paths, first+"/"+second+"/"+third)
			}
		}
	}
	return paths
}

func randomGlob(random *rand.Rand) workspace.Pattern {
	pieces := []string{"a", "b", "*", "*", "?", "[ab]", "[!a]", "[b-c]", "{a,b}", "{ab,{c,ba}}", `\a`, "*.b", "a.?"}
	parts := make([]string, 1+random.IntN(3))
	for i := range parts {
		parts[i] = pieces[random.IntN(len(pieces))]
		switch next := pieces[random.IntN(len(pieces))]; {
		case random.IntN(5) == 0:
			parts[i] = "**"
		case random.IntN(2) == 0:
			parts[i] += next
		}
	}
	return workspace.Pattern(strings.Join(parts, "/"))
}

func FuzzPattern(f *testing.F) {
	f.Add("src/**/{a,[b-d]}*.go", "src/x/c.go")
	f.Add(`[]\]]`, "]")
	f.Fuzz(func(t *testing.T, typed, other string) {
		p, err := workspace.ParsePattern(typed)
		q, otherErr := workspace.ParsePattern(other)
		if err != nil || otherErr != nil {
			t.Skip()
		}
		if !p.Overlaps(p, workspace.MatchCase) || p.Overlaps(q, workspace.MatchCase) != q.Overlaps(p, workspace.MatchCase) {
			t.Errorf("%q and %q: overlap is not reflexive and symmetric", p, q)
		}
	})
}
