//go:build unix

package team

import (
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// An agent that only thinks is kept alive by its MCP server, with a lease that is short enough to end soon after its
// machine dies. The waits have no deadline but go test's.
func TestTheMCPServerSendsHeartbeats(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	url := scratchdb.URL(server.Port, database)
	clones := newTeam(t, url, url)
	id := clones[0].Create("Parse dates")
	ada := clones[0].Agent(tdtest.Claude, "conversation-1")
	ada.TD("start", id)
	must(t, server.Exec(database, "UPDATE tandem.leases SET ends_at = now()"))

	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	connection, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: ada.Command("td", "mcp")}, nil)
	must(t, err)
	defer connection.Close()

	for countLeases(t, server, database, isShort) == 0 {
		time.Sleep(50 * time.Millisecond)
	}
	if refusal := clones[1].Try("start", id, "--json"); refusal.ErrorCode() != "conflict" {
		t.Errorf("another clone took the issue of an agent that is alive: %v", refusal)
	}
}

// The leases of a run and of its agent are short, whether a write or a heartbeat renews them, and heartbeats keep the
// issue for an agent that only thinks.
func TestARunSendsHeartbeatsAndHasOnlyShortLeases(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	url := scratchdb.URL(server.Port, database)
	clones := newTeam(t, url, url)
	id := clones[0].Create("Parse dates")
	dropLeases := func() { must(t, server.Exec(database, "DELETE FROM tandem.leases")) }
	requireShortLeases := func() {
		t.Helper()
		short := countLeases(t, server, database, isShort)
		long := countLeases(t, server, database, "NOT "+isShort)
		if short == 0 || long > 0 {
			t.Fatalf("%d leases are short, and %d would outlast the run's machine by more than five minutes", short, long)
		}
	}

	dropLeases()
	thought := gate(t.TempDir())
	run := startRun(t, clones[0].With("TD_SESSION_ID=starter"),
		"--agent-command", thought.script()+"echo work > dates.go", "--reviewer", "none")
	run.await(thought.reached)
	requireShortLeases()

	dropLeases()
	// One is the run's own, and the other its agent's.
	run.await(func() bool { return countLeases(t, server, database, isShort) == 2 })
	if refusal := clones[1].Try("start", id, "--json"); refusal.ErrorCode() != "conflict" {
		t.Errorf("another clone took the issue of an agent that is alive: %v", refusal)
	}

	dropLeases()
	must(t, thought.open())
	run.requireSuccess()
	requireShortLeases()
}

// isShort holds for a lease that has not ended, and lasts at most five minutes.
const isShort = "(ends_at BETWEEN clock_timestamp() AND clock_timestamp() + interval '5 minutes')"

func countLeases(t *testing.T, server *scratchdb.Server, database, condition string) int {
	t.Helper()
	leases, err := server.Query(database, "SELECT FROM tandem.leases WHERE "+condition)
	must(t, err)
	return len(leases)
}
