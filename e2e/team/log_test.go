//go:build unix

package team

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/log/logtest"
	"github.com/tandem/tandem/internal/store/postgres"
	"github.com/tandem/tandem/internal/store/storedir"
	storeteam "github.com/tandem/tandem/internal/store/team"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

func TestDatabaseIsALog(t *testing.T) {
	server := startServer(t)
	ports := map[string]int{"direct": server.Port, "pooled": startPooler(t, server).Port}
	name := newDatabase(t, server)
	for way, port := range ports {
		t.Run(way, func(t *testing.T) {
			// Every case has a project of its own in the one database, and must see nothing of the others.
			logtest.Run(t, func(t *testing.T) log.Log { return newSharedLog(t, scratchdb.URL(port, name)) })
		})
	}
}

// sharedLog makes each call as a transaction of its own would, in a clone whose replica is still empty.
type sharedLog struct {
	t       *testing.T
	team    *storeteam.Team
	replica *log.File
}

func newSharedLog(t *testing.T, url string) sharedLog {
	t.Helper()
	home := &log.Home{Dirs: &storedir.Dirs{Dir: filepath.Join(t.TempDir(), ".todos")}}
	must(t, home.Create())
	replica, err := home.OpenUnlocked()
	must(t, err)
	t.Cleanup(replica.Close)
	member, err := storeteam.New(home.Dirs, storeteam.Membership{URL: url, Project: t.Name(), Clone: "1a2b3c"})
	must(t, err)
	t.Cleanup(member.Close)
	must(t, member.CreateTables(t.Context()))
	return sharedLog{t, member, replica}
}

func (l sharedLog) heard() *storeteam.Log {
	news, err := l.team.Hear(l.t.Context(), postgres.Mark{})
	if err != nil && !errors.Is(err, postgres.ErrNoProject) {
		l.t.Error(err)
	}
	return &storeteam.Log{Team: l.team, Replica: l.replica, News: news.Lines}
}

func (l sharedLog) Since(from log.Position, apply func(log.Record) error) (log.Position, error) {
	return l.heard().Since(from, apply)
}

func (l sharedLog) Before(end log.Position) iter.Seq2[log.Record, error] {
	return l.heard().Before(end)
}

func (l sharedLog) Watch(ctx context.Context) (<-chan struct{}, error) { return l.heard().Watch(ctx) }

func (l sharedLog) Append(after log.Position, records iter.Seq2[log.Record, error]) (log.Position, error) {
	writer, err := l.team.WriteAtEnd(l.t.Context())
	if err != nil {
		return after, err
	}
	defer writer.Release()
	return (&storeteam.Log{Team: l.team, Replica: l.replica, Writer: writer}).Append(after, records)
}
