package settings

import (
	"context"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
)

// acceptCommand checks a new value for a setting that holds a command, and records in the git
// directory that it was set here. A store can come with a clone, settings and all, and that directory cannot.
func acceptCommand(t *engine.Txn, key, command string) (string, error) {
	command = strings.TrimSpace(command)
	if command != "" {
		if err := t.Project.RequireGit(); err != nil {
			return "", err
		}
	}
	unchanged := command == t.Setting(key) && (command == "" || t.Project.Repo.Trusts(key, command))
	if unchanged {
		return command, nil
	}
	if err := refuseImplementer(t, key); err != nil {
		return "", err
	}
	if command == "" {
		return "", nil
	}
	return engine.Fact(t, "trust "+key, func(context.Context) (string, error) { return command, t.Project.Repo.Trust(key, command) })
}

// refuseImplementer keeps an agent from changing the commands that its own work is yet to be judged by.
func refuseImplementer(t *engine.Txn, key string) error {
	me := review.PartyOf(t.Me)
	for _, issue := range t.Issues().Unsettled() {
		if me.IsWorkerOn(issue.Implementers) {
			return fault.New(fault.Forbidden, "you may not change %s while your work on %s has yet to land", key, issue.ID).
				WithHint("ask whoever runs this project")
		}
	}
	return nil
}

func acceptBase(t *engine.Txn, branch string) (string, error) {
	if branch = strings.TrimSpace(branch); branch == "" {
		return "", nil
	}
	if err := t.Project.RequireGit(); err != nil {
		return "", err
	}
	return engine.Fact(t, "accept base", func(ctx context.Context) (string, error) {
		if !t.Project.Repo.BranchExists(ctx, branch) {
			return "", fault.New(fault.InvalidInput, "there is no local branch %q", text.Clip(branch, 60))
		}
		return branch, nil
	})
}
