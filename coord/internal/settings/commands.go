package settings

import (
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
)

// commandOption defines a setting that holds a shell command.
func commandOption(key, help string) Option {
	accept := func(t *engine.Txn, value string) (string, error) { return acceptCommand(t, key, value) }
	return Option{Key: key, Accept: accept, help: help, command: true}
}

// acceptCommand checks a new value for a setting that holds a command.
func acceptCommand(t *engine.Txn, key, value string) (string, error) {
	command := strings.TrimSpace(value)
	if command != "" {
		if err := t.Project.RequireGit(); err != nil {
			return "", err
		}
	}
	// To set a command that came with the clone is a change, even with the same text: it lets the command run.
	unchanged := command == t.Setting(key) && !lacksTrust(t.Project, key, command)
	if unchanged {
		return command, nil
	}
	if command == t.Setting(key) && t.InTeam() {
		return command, requirePersonToAccept(t, key)
	}
	return command, refuseImplementer(t, key)
}

// lacksTrust reports whether a command has never been set in this clone. A store can come with
// a clone, settings and all, so that is recorded in the git directory, which cannot.
func lacksTrust(p *engine.Project, key, command string) bool {
	return command != "" && !p.Repo.Trusts(key, command)
}

// refuseImplementer keeps an agent from changing the commands that its own work is yet to be judged by.
func refuseImplementer(t *engine.Txn, key string) error {
	me := review.PartyOf(t.Me)
	for _, issue := range t.Issues().Unsettled() {
		if me.IsWorkerOn(issue.Implementers) {
			return fault.New(fault.Forbidden,
				"you may not change %s while your work on %s has yet to land", key, issue.ID).
				WithHint("ask whoever runs this project")
		}
	}
	return nil
}
