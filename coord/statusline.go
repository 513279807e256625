package coord

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Glance is the state of the project in a few numbers.
type Glance struct {
	// Issue is the caller's or, if it has none, the last touched. It is empty if none is open.
	Issue todo.ID `json:"issue"`
	// Open counts the issues that are not closed, and Review those that the caller may approve.
	Open   int `json:"open"`
	Review int `json:"review"`
	// Pending counts queued captures, and Stale the open issues idle for seven days.
	Pending int `json:"pending"`
	Stale   int `json:"stale"`
}

// String is the status line.
func (g Glance) String() string {
	issue := ""
	if g.Issue != "" {
		issue = string(g.Issue) + " · "
	}
	return fmt.Sprintf("[%sopen: %d · review: %d · pending: %d · stale: %d]", issue, g.Open, g.Review, g.Pending, g.Stale)
}

// keptGlance spares a status line, which is redrawn several times a second, from
// reading every open issue again while nothing has been written.
type keptGlance struct {
	For    glanceKey `json:"for"`
	Glance Glance    `json:"glance"`
}

type glanceKey struct {
	Seq     int64         `json:"seq"`
	Session session.ID    `json:"session"`
	Actor   session.Actor `json:"actor"`
	// Minute is there because issues go stale with no write.
	Minute int64 `json:"minute"`
}

// Glance writes nothing to the history.
func (h Hooks) Glance(ctx context.Context) (Glance, error) {
	path := h.p.store.RunPath("glance.json")
	var kept keptGlance
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &kept) != nil {
		kept = keptGlance{}
	}
	now, err := read(ctx, h.p, func(t *txn) (keptGlance, error) {
		key := glanceKey{t.Seq(), t.me.ID, t.me.Actor, t.now.Unix() / 60}
		if key == kept.For {
			return kept, nil
		}
		return keptGlance{key, t.glance()}, nil
	})
	if err == nil && now != kept {
		// A file that is torn, or cannot be written, only means counting again.
		data, _ := json.Marshal(now)
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		_ = os.WriteFile(path, data, 0o666)
	}
	now.Glance.Pending = h.p.captureQueue().Len()
	return now.Glance, err
}

func (t *txn) glance() Glance {
	const idle = 7 * 24 * time.Hour
	var g Glance
	var latest time.Time
	today := t.today()
	for issue := range t.Issues().Scan(false) {
		if issue.Status == todo.Closed {
			continue
		}
		if g.Open++; t.mayApprove(issue) {
			g.Review++
		}
		if t.idleFor(idle, issue, today) {
			g.Stale++
		}
		if issue.ActiveAt().After(latest) {
			g.Issue, latest = issue.ID, issue.ActiveAt()
		}
	}
	if issue, ok := t.focus(); ok {
		g.Issue = issue.ID
	} else if issue, ok := t.currentWork(); ok {
		g.Issue = issue.ID
	}
	return g
}
