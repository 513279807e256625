//go:build unix

package team

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

// database is one script's database, and the network through which $URL reaches it.
type database struct {
	server  *scratchdb.Server
	name    string
	network *scratchdb.Network
}

type databaseKey struct{}

// TestScripts runs the scripts of testdata. e2e/README.md lists the variables and commands that they have.
func TestScripts(t *testing.T) {
	server := startServer(t)
	pooler := startPooler(t, server)
	params := tdtest.ScriptParams(t, "testdata")
	setUpWorld := params.Setup
	params.Setup = func(env *testscript.Env) error {
		name, err := server.NewDatabase()
		if err != nil {
			return err
		}
		network, err := scratchdb.NewNetwork(server.Port, 0)
		if err != nil {
			return err
		}
		env.Defer(network.Close)
		env.Values[databaseKey{}] = database{server, name, network}
		env.Setenv("URL", scratchdb.URL(network.Port, name))
		env.Setenv("DIRECT", scratchdb.URL(server.Port, name))
		env.Setenv("POOLED", scratchdb.URL(pooler.Port, name))
		env.Setenv("SERVER", fmt.Sprintf("127.0.0.1:%d/%s", network.Port, name))
		env.Setenv("PASSWORD", scratchdb.Password)
		// A URL that a script makes of $SERVER would otherwise give a busy machine four seconds to answer.
		env.Setenv("PGCONNECT_TIMEOUT", "60")
		return setUpWorld(env)
	}
	params.Cmds["team"] = team
	params.Cmds["network"] = setWeather
	params.Cmds["sql"] = sql
	params.Cmds["round-trips"] = printRoundTrips
	testscript.Run(t, params)
}

func databaseOf(ts *testscript.TestScript) database { return ts.Value(databaseKey{}).(database) }

// team makes clones of one remote, with the script's files from the first's directory as their first commit. The first
// starts a team through $URL, and the others join it through the pooler. The script is left in the first.
func team(ts *testscript.TestScript, _ bool, clones []string) {
	const setUp = `
		first=$1; shift
		git init -q --bare origin.git
		mkdir -p "$first"; cd "$first"
		git init -q; git add -A; git commit -q --allow-empty -m Start
		git remote add origin "$WORK/origin.git"; git push -q -u origin main
		td team init "$URL"
		for clone; do
			git clone -q "$WORK/origin.git" "$WORK/$clone"
			(cd "$WORK/$clone" && td team join "$POOLED")
		done`
	ts.Check(ts.Exec("sh", append([]string{"-ec", setUp, "sh"}, clones...)...))
	ts.Check(ts.Chdir(clones[0]))
}

func setWeather(ts *testscript.TestScript, _ bool, args []string) {
	databaseOf(ts).network.Set(scratchdb.Weather(args[0]))
}

// sql runs statements, and prints a line for each row.
func sql(ts *testscript.TestScript, _ bool, args []string) {
	db := databaseOf(ts)
	rows, err := db.server.Query(db.name, strings.Join(args, " "))
	ts.Check(err)
	out := ts.Stdout()
	for _, row := range rows {
		fmt.Fprintf(out, "%s\n", bytes.Join(row, []byte("|")))
	}
}

func printRoundTrips(ts *testscript.TestScript, _ bool, _ []string) {
	fmt.Fprintln(ts.Stdout(), databaseOf(ts).network.TakeRoundTrips())
}
