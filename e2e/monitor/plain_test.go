//go:build unix

package monitor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestPlainCommandsFitTheTerminal(t *testing.T) {
	t.Parallel()
	repo := busyProject(t)
	bug := repo.TD("list", "--json").Get("0.id").String()
	epic := repo.Create("Take payments without surprises, in every country that the shop sells to", "--type", "epic")
	repo.TD("update", bug, "--parent", epic)
	repo.Create("Reconcile the provider's payouts against the ledger every night", "--parent", bug)
	repo.Create("Alert on a failed payout", "--parent", epic)
	for _, command := range []string{"list", "show " + bug, "board show payments", "tree " + epic, "workspace list", "conflicts", "stats"} {
		const width = 80
		screen := repo.Open(tdtest.Terminal{Width: width, Height: 44}, strings.Fields(command)...)
		if screen.Wait() != 0 || !strings.Contains(screen.Written(), "\x1b[") {
			t.Errorf("td %s failed, or has no colour:\n%s", command, screen)
		}
		for line := range strings.Lines(screen.Written()) {
			// A path stays whole, for copying.
			if ansi.StringWidth(line) > width && !strings.Contains(line, repo.Dir) {
				t.Errorf("td %s is too wide: %s", command, ansi.Strip(line))
			}
		}
		if *gallery != "" {
			photograph(t, screen, dark(), filepath.Join(*gallery, "plain-"+strings.Fields(command)[0]+".svg"))
		}
	}
}
