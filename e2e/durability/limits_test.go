//go:build unix

package durability

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/tdtest"
)

// The caps on memory and processor time end a td that tries to swallow its input.
func TestInputPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("A")
	laughs := "done: &a0 [x, x]\n"
	for i := range 40 {
		laughs += fmt.Sprintf("remaining: &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	repo.Write("../laughs", laughs)
	repo.Write("../nested", "done: "+strings.Repeat("[", 500_000))
	repo.Write("../megabyte", strings.Repeat("x", 1<<20+1))
	repo.Write("../huge", "{")
	check(t, os.Truncate(repo.Path("../huge"), 2<<30))
	repo = repo.With("id="+id, "long="+strings.Repeat("x", 100_000), "deep="+strings.Repeat("(", 100_000))
	before := read(t, storeOf(repo).LogPath())

	for command, cause := range map[string]string{
		`td create "$long"`:                                  "limit",
		`td create T --labels "$long"`:                       "limit",
		`td create T --labels "$(seq 2000 | tr '\n' ,)"`:     "limit",
		`td create T --description-file /dev/zero`:           "limit",
		`td update $id --acceptance @../megabyte`:            "limit",
		`yes | td log $id -`:                                 "limit",
		`td comment $id @../megabyte`:                        "limit",
		`yes | td handoff $id`:                               "limit",
		`yes | td handoff $id --done -`:                      "limit",
		`yes | head -c 8000000 | td handoff $id --done -`:    "limit",
		`td handoff $id <../laughs`:                          "YAML",
		`td handoff $id <../nested`:                          "depth",
		`td query "$deep"`:                                   "limit",
		`td lock "$long"`:                                    "longer than",
		`td lock "$(yes '{a,b}' | head -n 60 | tr -d '\n')"`: "alternatives",
		`yes | td import -`:                                  "no JSON",
		`td import /dev/zero`:                                "no JSON",
		`td import ../huge`:                                  "limit",
	} {
		result := repo.Run("sh", "-c", "ulimit -t 5; ulimit -d 393216; "+command)
		if result.Status != 1 || !strings.Contains(result.Stderr, cause) || len(result.Stderr) > 1000 {
			t.Errorf("%s: want a short error with %q, got %v", command, cause, result)
		}
	}
	if after := read(t, storeOf(repo).LogPath()); len(after) != len(before) {
		t.Errorf("something was stored: %.500s", after[len(before):])
	}
}

func TestIndexStaysSmallUnderUpdates(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	update := coord.Update{Move: coord.Move{Issues: []string{repo.Create("A")}}}
	project := open(t, repo, coord.Options{})
	for n := range tdtest.Effort(600, 20_000) {
		update.Points, update.Description = new(n%13), new(strings.Repeat(fmt.Sprint(n, " "), 200))
		_, err := project.Issues().Update(t.Context(), update)
		check(t, err)
	}

	files, err := os.ReadDir(repo.Path(".todos/index"))
	check(t, err)
	var size int64
	for _, file := range files {
		info, err := file.Info()
		check(t, err)
		size += info.Size()
	}
	if t.Logf("%d bytes in %d files", size, len(files)); size > 200<<10 {
		t.Error("the index grows with the updates")
	}
	mustBeSound(t, repo)
}
