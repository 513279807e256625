package hooks

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/capturing"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// keptGlance spares a status line, which is redrawn several times a second, from
// reading every open issue again while nothing has been written.
type keptGlance struct {
	For    glanceKey  `json:"for"`
	Glance api.Glance `json:"glance"`
}

type glanceKey struct {
	Seq     int64         `json:"seq"`
	Session session.ID    `json:"session"`
	Actor   session.Actor `json:"actor"`
	// Minute is there because issues go stale with no write.
	Minute int64 `json:"minute"`
}

// Glance writes nothing to the history.
func Glance(ctx context.Context, p *engine.Project) (api.Glance, error) {
	path := p.Store.RunPath("glance.json")
	var kept keptGlance
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &kept) != nil {
		kept = keptGlance{}
	}
	now, err := engine.Read(ctx, p, func(t *engine.Txn) (keptGlance, error) {
		key := glanceKey{t.Seq(), t.Me.ID, t.Me.Actor, t.Now.Unix() / 60}
		if key == kept.For {
			return kept, nil
		}
		return keptGlance{key, glance(t)}, nil
	})
	if err == nil && now != kept {
		// A file that is torn, or cannot be written, only means counting again.
		data, _ := json.Marshal(now)
		_ = os.MkdirAll(filepath.Dir(path), 0o777)
		_ = os.WriteFile(path, data, 0o666)
	}
	now.Glance.Pending = capturing.CaptureQueue(p).Len()
	return now.Glance, err
}

func glance(t *engine.Txn) api.Glance {
	const idle = 7 * 24 * time.Hour
	var g api.Glance
	var latest time.Time
	today := t.Today()
	for issue := range t.Issues().Scan(false) {
		if issue.Status == todo.Closed {
			continue
		}
		if g.Open++; submissions.MayApprove(t, issue) {
			g.Review++
		}
		if finding.IdleFor(t, idle, issue, today) {
			g.Stale++
		}
		if issue.ActiveAt().After(latest) {
			g.Issue, latest = issue.ID, issue.ActiveAt()
		}
	}
	if issue, ok := t.Focus(); ok {
		g.Issue = issue.ID
	} else if issue, ok := currentWork(t); ok {
		g.Issue = issue.ID
	}
	return g
}
