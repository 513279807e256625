package hook_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// working is a project in which the caller has started an issue, and whose clock is *now.
func working(t *testing.T, now *time.Time) (*coord.Project, coord.Options) {
	t.Helper()
	opts := coord.Options{Dir: t.TempDir(), Env: []string{"TD_SESSION_ID=worker"}, Now: func() time.Time { return *now }}
	p, _, err := coord.Init(t.Context(), opts)
	if err == nil {
		_, err = p.Issues().Create(t.Context(), coord.Fields{Title: new("Parse dates")})
	}
	if err == nil {
		_, err = p.Claims().ClaimNext(t.Context(), coord.Pick{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return p, opts
}

func TestAPanicBlocksNothing(t *testing.T) {
	_, opts := working(t, new(time.Now()))
	opts.Now = func() time.Time { panic("no clock") }
	var stdout, stderr strings.Builder
	hook.Run(t.Context(), session.ClaudeCode, "", `{"hook_event_name":"SessionStart"}`, opts, &stdout, &stderr)
	if stdout.Len() > 0 || !strings.Contains(stderr.String(), "no clock") {
		t.Errorf("stdout %q, stderr %q", &stdout, &stderr)
	}
}

func TestGeminisCompactionAtEveryTurnIsNotACheckpointAtEveryTurn(t *testing.T) {
	now := time.Now()
	p, opts := working(t, &now)
	var output strings.Builder
	for range 20 {
		now = now.Add(time.Minute)
		if _, err := p.Journal().Log(t.Context(), coord.Statement{Text: "a step"}); err != nil {
			t.Fatal(err)
		}
		hook.Run(t.Context(), session.Gemini, "", `{"hook_event_name":"PreCompress","trigger":"auto"}`, opts, &output, &output)
	}
	context, err := p.Journal().Context(t.Context(), "", 0)
	checkpoints := 0
	for _, entry := range context.Timeline {
		if entry.Type == journal.Checkpoint {
			checkpoints++
		}
	}
	if checkpoints != 2 || err != nil || output.Len() > 0 {
		t.Errorf("%d checkpoints in 20 minutes, want 2; %v %s", checkpoints, err, &output)
	}
}

func TestTheStatusLineCountsAnIssueThatWentStaleWithNoWrite(t *testing.T) {
	now := time.Now()
	p, _ := working(t, &now)
	for _, want := range []int{0, 0, 1} {
		if glance, err := p.Hooks().Glance(t.Context()); glance.Stale != want || glance.Open != 1 || err != nil {
			t.Errorf("got %v, %v; want %d stale", glance, err, want)
		}
		now = now.Add(4 * 24 * time.Hour)
	}
}
