//go:build unix

package team

import (
	"os"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

func TestMain(m *testing.M) { tdtest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startServer starts a server for one test. Killing a process loses nothing that it has written, so even the tests of
// crashes can do without fsync.
func startServer(t *testing.T) *scratchdb.Server {
	t.Helper()
	if os.Getenv("TDTEST_TEAM") == "" {
		t.Skip("run by make test-team")
	}
	server, err := scratchdb.Start("fsync=off", "max_connections=200")
	must(t, err)
	t.Cleanup(server.Close)
	return server
}

func startPooler(t *testing.T, server *scratchdb.Server) *scratchdb.Pooler {
	t.Helper()
	pooler, err := server.StartPooler()
	must(t, err)
	t.Cleanup(pooler.Close)
	return pooler
}

func startNetwork(t *testing.T, port int) *scratchdb.Network {
	t.Helper()
	network, err := scratchdb.NewNetwork(port, 0)
	must(t, err)
	t.Cleanup(network.Close)
	return network
}

func newDatabase(t *testing.T, server *scratchdb.Server) string {
	t.Helper()
	name, err := server.NewDatabase()
	must(t, err)
	return name
}

// newTeam makes a clone of one remote for each URL. The first starts the team, and the others join it.
func newTeam(t *testing.T, urls ...string) []tdtest.Shell {
	t.Helper()
	first := tdtest.NewRepo(t)
	first.Git("init", "-q", "--bare", "../origin.git")
	first.Git("remote", "add", "origin", first.Path("../origin.git"))
	first.Git("push", "-q", "-u", "origin", "main")
	first.TD("team", "init", urls[0])
	clones := []tdtest.Shell{first}
	for i, url := range urls[1:] {
		dir := "../clone-" + string(rune('b'+i))
		first.Git("clone", "-q", "../origin.git", dir)
		clone := first.In(dir)
		clone.TD("team", "join", url)
		clones = append(clones, clone)
	}
	return clones
}
