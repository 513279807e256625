package present

import (
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
)

func TestTheTableOfSlots(t *testing.T) {
	now := time.Now()
	slot := attempt.Slot{Title: "Parse dates", Action: "Bash make", Attempt: attempt.Attempt{
		Issue: "td-1", Number: 1, Stage: attempt.Working, Agent: attempt.Agent{Kind: session.Codex},
		Run: attempt.Run{Host: "east"}, StartedAt: now.Add(-90 * time.Second),
	}}
	metered, ahead := slot, slot
	metered.Usage = attempt.Usage{Cost: 0.5, Metered: true}
	ahead.StartedAt, ahead.Abandoned = now.Add(time.Minute), true
	for _, c := range []struct {
		slot attempt.Slot
		with SlotColumns
		want string
	}{
		{slot, SlotColumns{Title: true}, "td-1|Parse dates|working|codex|1m30s||Bash make"},
		{metered, SlotColumns{Host: true}, "td-1|working|codex|east|1m30s|$0.50|Bash make"},
		{ahead, SlotColumns{}, "td-1|abandoned|codex|0s||Bash make"},
	} {
		rows := Slots([]attempt.Slot{c.slot}, c.with, now)
		var got []string
		for _, cell := range rows[1] {
			got = append(got, cell.Text)
		}
		if strings.Join(got, "|") != c.want || len(rows[0]) != len(got) {
			t.Errorf("got %q under %v, want %s", got, rows[0], c.want)
		}
	}
}
