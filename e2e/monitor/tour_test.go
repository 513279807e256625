//go:build unix

package monitor_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/tandem/tandem/internal/tdtest"
)

var (
	picture = flag.String("picture", "", "write the README's picture to this `file`")
	gallery = flag.String("gallery", "", "write a picture of every view into this `directory`")
)

func photograph(t *testing.T, screen *tdtest.Screen, look theme, file string) {
	t.Helper()
	time.Sleep(300 * time.Millisecond) // for the rest of the frame
	screen.Inspect(func(e *vt.Emulator) {
		if err := os.WriteFile(file, []byte(look.svg(e)), 0o644); err != nil {
			t.Error(err)
		}
	})
}

func TestEveryViewOfABusyProject(t *testing.T) {
	repo := busyProject(t)
	stops := []struct {
		name, keys string
		shows      []string
	}{
		{"board", "", []string{"1 blocker", "2 to review", "1 conflict", "1 stale", "OPEN 7", "● codex", "○ cursor (stale)", "日本語"}},
		{"closed", "z", []string{"CLOSED 10", "to land"}},
		{"agents", "z2", []string{"conflicts with rate-limit in api/routes.go", "1 ahead", "locks auth/limit*.go"}},
		{"conflict", "G", []string{"locks payments/**"}},
		{"review", "3", []string{"Each event's id is recorded", "db/0043_events.sql"}},
		{"diff", "/first, err\r", []string{"+    first, err := s.events.Record"}},
		{"approve", "a", []string{"2 files. This closes the issue"}},
		// The handoff comes with the journal, after the page has opened. G must wait for it.
		{"issue", "n\r", []string{"esc back", "DESCRIPTION", "Three customers", "HANDOFF"}},
		{"journal", "G", []string{"The provider keeps an event's id"}},
		{"edit", "e", []string{"Edit td-", "tab next field"}},
		{"activity", esc + "4", []string{"Safari omits the transports field", "approved"}},
		{"digest", "5", []string{"Since "}},
		{"answer", "A", []string{"sandbox key"}},
		{"stats", esc + "s", []string{"CLOSED PER DAY", "■■■"}},
		{"help", "?", []string{"approve the commit shown", "this list"}},
		{"boards", "1b", []string{"labels = payments"}},
		{"payments", "1", []string{"storefront › Payments", "OPEN 2"}},
		{"filter", "/prority = 1", []string{"priority"}},
	}
	looks := []theme{dark()}
	if *gallery != "" {
		looks = append(looks, light())
	}
	for _, look := range looks {
		for _, size := range [][2]int{{80, 24}, {200, 60}} {
			name := fmt.Sprintf("%s-%dx%d", look.name, size[0], size[1])
			screen := repo.Open(tdtest.Terminal{Width: size[0], Height: size[1], Background: look.background}, "monitor")
			for _, stop := range stops {
				screen.Type(stop.keys)
				if screen.Shows(stop.shows...); *gallery != "" {
					photograph(t, screen, look, filepath.Join(*gallery, name+"-"+stop.name+".svg"))
				}
			}
			screen.Close()
		}
	}
}

func TestPicture(t *testing.T) {
	if *picture == "" {
		t.Skip("make screenshot runs this")
	}
	screen := busyProject(t).Open(tdtest.Terminal{Width: 160, Height: 38, Background: dark().background}, "monitor")
	screen.Shows("conflicts with", "Safari omits")
	screen.Type("ll")
	photograph(t, screen, dark(), *picture)
}
