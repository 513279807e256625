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

// idleAfter is how long an issue must be idle to be counted in the status line.
const idleAfter = 7 * 24 * time.Hour

// cachedStatus is the last status line's figures, kept in a file. An agent redraws its status line several times a
// second, and without the cache each redraw would read every open issue.
type cachedStatus struct {
	Key    cacheKey   `json:"for"`
	Status api.Glance `json:"glance"`
}

// cacheKey is all that the figures depend on.
type cacheKey struct {
	Seq     int64         `json:"seq"`
	Session session.ID    `json:"session"`
	Actor   session.Actor `json:"actor"`
	// Minute makes the cache expire, since an issue becomes idle with no write to the log.
	Minute int64 `json:"minute"`
}

// Glance returns the figures for an agent's status line. It writes nothing to the history. It is drawn several
// times a second, so in a team it does not ask the database, and may lag.
func Glance(ctx context.Context, p *engine.Project) (api.Glance, error) {
	path := p.Store.RunPath("glance.json")
	cached := readCache(path)
	current, err := engine.Read(ctx, p.Replica(), func(t *engine.Txn) (cachedStatus, error) {
		key := cacheKey{Seq: t.Seq(), Session: t.Me.ID, Actor: t.Me.Actor, Minute: t.Now.Unix() / 60}
		if key == cached.Key {
			return cached, nil
		}
		return cachedStatus{Key: key, Status: countStatus(t)}, nil
	})
	if err == nil && current != cached {
		writeCache(path, current)
	}
	current.Status.Pending = capturing.Queue(p).Len()
	return current.Status, err
}

// readCache returns the zero value, which matches no key, for a file that is missing or half written.
func readCache(path string) cachedStatus {
	var cached cachedStatus
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &cached) != nil {
		return cachedStatus{}
	}
	return cached
}

// writeCache ignores errors, since without the cache the figures are only counted again.
func writeCache(path string, cached cachedStatus) {
	data, _ := json.Marshal(cached)
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	_ = os.WriteFile(path, data, 0o666)
}

// countStatus counts the open issues. The one it names is the caller's, or else the most recently active.
func countStatus(t *engine.Txn) api.Glance {
	var status api.Glance
	var latest time.Time
	today := t.Today()
	for issue := range t.Issues().Outlines() {
		if issue.Status == todo.Closed {
			continue
		}
		status.Open++
		if issue.Status == todo.InReview && submissions.MayApprove(t, new(t.Issues().Whole(issue))) {
			status.Review++
		}
		if finding.IdleFor(t, idleAfter, issue, today) {
			status.Stale++
		}
		if issue.ActiveAt().After(latest) {
			status.Issue = issue.ID
			latest = issue.ActiveAt()
		}
	}
	if issue, ok := focusOrCurrentWork(t); ok {
		status.Issue = issue.ID
	}
	return status
}
