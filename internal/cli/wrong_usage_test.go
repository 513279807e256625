package cli

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A flag that contradicts another must be refused. If one of them were dropped in silence,
// approve --all --commit would approve commits that the reviewer never named.
func TestContradictoryFlagsAreWrongUsage(t *testing.T) {
	dir := t.TempDir()
	if out, status := runIn(t, dir, "init", "--json"); status != 0 {
		t.Fatalf("td init: %s", out)
	}
	for _, c := range []struct{ command, cause string }{
		{"approve", "or give --all"},
		{"approve td-a1b2c3 --all", "or give --all"},
		{"approve --all --commit deadbeef", "cannot go with --all"},
		{"approve --all --decision changes_requested", "for named issues"},
		{"land", "or give --all"},
		{"land td-a1b2c3 --all", "or give --all"},
		{"land --all --done", "--done merges nothing"},
		{"land td-a1b2c3 --done --squash", "--done merges nothing"},
		{"create", "give one title"},
		{"create One --title Two", "give one title"},
		{"create One --description a --description-file b", "not both"},
		{"create One --acceptance a --acceptance-file b", "not both"},
		{"create One --description - --acceptance -", "only one text can come from stdin"},
		{"update td-a1b2c3", "nothing to change"},
		{"log td-a1b2c3 words --file notes", "not both"},
		{"note add One --title Two", "give one title"},
		{"defer td-a1b2c3", "either a day or --clear"},
		{"due td-a1b2c3 tomorrow --clear", "either a day or --clear"},
		{"unstart td-a1b2c3 --stale 1h", "only one of"},
		{"unstart td-a1b2c3 --session ses_a1b2c3", "only one of"},
		{"unstart --session ses_a1b2c3 --stale 1h", "only one of"},
		{"wait --ready --reviewable --timeout 1ms", "wait for one thing"},
		{"wait td-a1b2c3 --ready --timeout 1ms", "wait for one thing"},
		{"wait --reviewable --for closed --timeout 1ms", "wait for one thing"},
		{"lock --wait 30s go.mod", "how long to wait, or a file"},
		{"guard", "give paths, or one of"},
		{"guard go.mod --staged", "give paths, or one of"},
		{"guard --install --uninstall", "give paths, or one of"},
		{"setup --uninstall --check", "--uninstall goes with neither"},
		{"setup --uninstall --auto-capture", "--uninstall goes with neither"},
		{"event-correct --text right", "give --corrects"},
		{"migrate-project --from old", "give --from and --to"},
		{"workspace new one two", "one name"},
	} {
		t.Run(c.command, func(t *testing.T) {
			out, status := runIn(t, dir, append(strings.Fields(c.command), "--json")...)
			failure := gjson.Get(out, "error")
			if status != 2 || failure.Get("code").Str != "usage" {
				t.Errorf("exits %d, want wrong usage: %s", status, out)
			}
			if !strings.Contains(failure.Get("message").Str, c.cause) {
				t.Errorf("the message lacks %q: %s", c.cause, out)
			}
		})
	}
}
