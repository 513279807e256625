//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/tdtest/scratchdb"
)

const (
	teamClones = 8
	// farDelay is the round trip to a database in another city.
	farDelay = 30 * time.Millisecond
)

// sharedProject is a copy of a generated project whose history is in a scratch PostgreSQL, which syncs each write.
type sharedProject struct {
	*bench
	server   *scratchdb.Server
	database string
	// root holds the clones. Alone is the project that was copied, and first is the copy.
	root, alone, first string
}

// withTeam shares a copy of a project, and removes the copy and the server afterwards.
func (b *bench) withTeam(s shape, use func(*sharedProject) error) (err error) {
	team := &sharedProject{bench: b, root: filepath.Join(b.dir, "team")}
	team.alone, err = b.project(s, b.td)
	if err != nil {
		return err
	}
	team.server, err = scratchdb.Start()
	if err != nil {
		return err
	}
	defer team.server.Close()
	team.database, err = team.server.NewDatabase()
	if err != nil {
		return err
	}
	if err := os.Mkdir(team.root, 0o777); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(team.root) }()
	team.first = filepath.Join(team.root, "first")
	if err := runAll(b.in(team.root, "cp", "-a", team.alone, team.first)); err != nil {
		return err
	}
	return use(team)
}

func (t *sharedProject) enter(dir, verb string, port int) call {
	return t.in(dir, t.td, "team", verb, scratchdb.URL(port, t.database), "--project", "bench")
}

// join makes another clone, which reaches the database through a port.
func (t *sharedProject) join(name string, port int) (dir string, cost sample, err error) {
	dir = filepath.Join(t.root, name)
	if err := runAll(t.in(t.root, "git", "init", "-q", dir)); err != nil {
		return "", sample{}, err
	}
	cost, err = t.enter(dir, "join", port).run()
	return dir, cost, err
}

// team times commands in a team beside the same ones alone, and then many writers in several clones.
func (b *bench) team() error {
	return b.withTeam(usual(), func(t *sharedProject) error {
		if err := runAll(t.enter(t.first, "init", t.server.Port)); err != nil {
			return err
		}
		if err := t.commandsNearAndFar(); err != nil {
			return err
		}
		return t.writersInClones()
	})
}

func (t *sharedProject) commandsNearAndFar() error {
	network, err := scratchdb.NewNetwork(t.server.Port, farDelay)
	if err != nil {
		return err
	}
	defer network.Close()
	far, _, err := t.join("far", network.Port)
	if err != nil {
		return err
	}
	// Other parts log to the last few issues, and a long timeline would hide what the database costs.
	shown, logged := issueID(usual().issues/2), issueID(usual().issues-4)
	rows := [][]string{{"median ms", "alone", "on loopback", "÷ alone", "30 ms away", "round trips"}}
	for _, args := range [][]string{{t.td, "show", shown}, {t.td, "log", logged, "a note"}} {
		alone, near, distant := t.in(t.alone, args...), t.in(t.first, args...), t.in(far, args...)
		alone.label.shape, near.label.shape, distant.label.shape = "alone", "near", "far"
		// Each is timed apart from the far clone, whose writes the near one would have to fetch.
		here, err := t.inTurn(t.rounds, []call{alone, near})
		if err != nil {
			return err
		}
		there, err := t.inTurn(t.rounds, []call{distant})
		if err != nil {
			return err
		}
		network.TakeRoundTrips()
		if err := runAll(distant); err != nil {
			return err
		}
		rows = append(rows, []string{
			args[1], here[alone.label].ms(), here[near.label].ms(), here[near.label].over(here[alone.label]),
			there[distant.label].ms(), strconv.Itoa(network.TakeRoundTrips()),
		})
	}
	t.table(rows)
	return nil
}

func (t *sharedProject) writersInClones() error {
	clones := []string{t.first}
	for n := 1; n < teamClones; n++ {
		dir, _, err := t.join(fmt.Sprint("clone-", n), t.server.Port)
		if err != nil {
			return err
		}
		clones = append(clones, dir)
	}
	near, err := t.writersRow("on loopback", t.td, clones...)
	if err != nil {
		return err
	}
	network, err := scratchdb.NewNetwork(t.server.Port, farDelay)
	if err != nil {
		return err
	}
	defer network.Close()
	for _, dir := range clones {
		if err := runAll(t.enter(dir, "join", network.Port)); err != nil {
			return err
		}
	}
	far, err := t.writersRow("30 ms away", t.td, clones...)
	if err != nil {
		return err
	}
	t.table([][]string{writersHeading("64 writers in 8 clones"), near, far})
	return nil
}

// hugeTeam weighs sharing and joining the largest project.
func (b *bench) hugeTeam() error {
	return b.withTeam(huge(), func(t *sharedProject) error {
		shared, err := t.enter(t.first, "init", t.server.Port).run()
		if err != nil {
			return err
		}
		_, joined, err := t.join("second", t.server.Port)
		if err != nil {
			return err
		}
		t.table([][]string{
			{huge().name + " issues", "s", "MB"},
			{"team init", shared.seconds(), shared.mb()},
			{"team join", joined.seconds(), joined.mb()},
		})
		return nil
	})
}
