package handoff

import (
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Whatever a YAML library writes comes back as it was meant.
func TestParseReadsWhatYAMLWrites(t *testing.T) {
	items := rapid.SliceOfN(rapid.StringMatching(`[-a-z:#"'&*!|>%@{}\[\], é日\n]{0,12}`), 0, 4)
	rapid.Check(t, func(t *rapid.T) {
		want := journal.Handoff{Done: items.Draw(t, "done"), Remaining: items.Draw(t, "remaining")}.Tidy()
		source, err := yaml.Marshal(map[string][]string{"done": want.Done, "Remaining": want.Remaining})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Parse(string(source)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngave %q, %v; want %q", source, got, err, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"", "---", "done: a\n---\nremaining: [b, c]", "Done:\n- fix: parser\n- see #12\n- |\n  two\n  lines",
		"done: &a [*a]", "done: {? [a]: {b: c}}", "decision: !!binary x", "- no key", "uncertain:\n\t- tab",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		h, err := Parse(source)
		if err != nil && !fault.Is(err, fault.InvalidInput) {
			t.Fatalf("the error is not the input's: %v", err)
		} else if err != nil {
			return
		}
		for _, item := range append(h.Items(), Lines(source)...) {
			if item == "" || item != strings.TrimSpace(item) {
				t.Fatalf("untidy item %q", item)
			}
		}
	})
}
