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

	const shortLeases = `SELECT FROM tandem.leases WHERE ends_at BETWEEN now() AND now() + interval '5 minutes'`
	for {
		renewed, err := server.Query(database, shortLeases)
		must(t, err)
		if len(renewed) > 0 {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	if refusal := clones[1].Try("start", id, "--json"); refusal.ErrorCode() != "conflict" {
		t.Errorf("another clone took the issue of an agent that is alive: %v", refusal)
	}
}

// The lease of a run's agent is short from the start, and not only from the first heartbeat.
func TestARunsAgentHasAShortLeaseAtOnce(t *testing.T) {
	t.Parallel()
	server := startServer(t)
	database := newDatabase(t, server)
	clone := newTeam(t, scratchdb.URL(server.Port, database))[0]
	clone.Create("Parse dates")
	must(t, server.Exec(database, "DELETE FROM tandem.leases"))

	clone.With("TD_SESSION_ID=starter").TD("run", "--agent-command", "echo work > dates.go", "--reviewer", "none")
	leases, err := server.Query(database, `SELECT ends_at > now() + interval '5 minutes' FROM tandem.leases`)
	must(t, err)
	if len(leases) == 0 {
		t.Error("the run's agent had no lease")
	}
	for _, lease := range leases {
		if string(lease[0]) == "t" {
			t.Error("a lease would outlast the run's machine by more than five minutes")
		}
	}
}
