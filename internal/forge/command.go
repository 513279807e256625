package forge

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/lockfile"
	"github.com/tandem/tandem/internal/sys/process"
)

const commandLimit = 5 * time.Minute

// Command is a user's script that opens a pull request and prints its URL.
type Command struct {
	// Name is the setting that holds it.
	Name, Script string
	Dir          string
	Env          []string
	// Receipt is the file that the script prints to, one for each request. There is no asking such a forge whether a
	// request exists, so if td is killed, the script runs on, and the next landing finds the URL here.
	Receipt string
}

// Opened returns the URL that the script printed for a landing that was killed, or "". If the script is still running,
// it waits.
func (c Command) Opened(ctx context.Context) (string, error) {
	if _, err := os.Stat(c.Receipt); errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	// Something that the script left running may hold the lock for ever, so the wait has a limit.
	if lock, err := lockfile.TakeWithin(ctx, c.Receipt, commandLimit); err == nil {
		_ = lock.Release() // it ends with this process anyway
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	printed, err := os.ReadFile(c.Receipt)
	// Nobody saw how the script ended, so a URL within a line may be part of an error message.
	return lastURL(strings.Split(string(printed), "\n")), err
}

// Forget removes the receipt, once the URL is in the log.
func (c Command) Forget() { _ = os.Remove(c.Receipt) }

// Create runs the script, and returns the URL.
func (c Command) Create(ctx context.Context, p Proposal) (string, error) {
	limited, cancel := context.WithTimeout(ctx, commandLimit)
	defer cancel()
	stderr := &process.Tail{Limit: 500}
	runErr := withBodyFile(p.Body, func(bodyFile string) error {
		env := []string{
			"TD_PR_BRANCH=" + p.Branch, "TD_PR_BASE=" + p.Base, "TD_PR_TITLE=" + p.Title, "TD_PR_BODY_FILE=" + bodyFile,
		}
		c.Forget()
		return process.RunToFile(limited, c.Script, c.Dir, slices.Concat(c.Env, env), c.Receipt, stderr)
	})
	printed, _ := os.ReadFile(c.Receipt) // if it could not be made, runErr says so
	address := findURL(string(printed))
	switch {
	case runErr == nil && address != "":
		return address, nil
	case limited.Err() != nil:
		return "", fault.New(fault.OutcomeUnknown, "%s was stopped before it ended: %w", c.Name, limited.Err())
	}
	c.Forget()
	said := gist(stderr.String() + "\n" + string(printed))
	if runErr != nil {
		return "", fault.New(fault.Failed, "%s failed (%w): %s", c.Name, runErr, said)
	}
	return "", fault.New(fault.Failed, "%s printed no URL (%s)", c.Name, said).
		WithHint("have it print the pull request's URL, also if the branch has one already")
}
