package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
)

const ghLimit = time.Minute

// GH is the user's own gh, with their login.
type GH struct {
	// Dir is a worktree, from whose remotes gh works out the repository.
	Dir string
	Env environ.Env
}

// Find returns the URL of a branch's pull request, even one that is closed or merged, or "" if it has none.
func (gh GH) Find(ctx context.Context, branch string) (string, error) {
	var found []ghRequest
	err := gh.decode(ctx, &found, "pr", "list", "--head", branch, "--state", "all",
		"--json", "number,url,state,headRefName,isCrossRepository")
	if err != nil {
		return "", err
	}
	// Anyone can open a request from a fork's branch of the same name.
	found = slices.DeleteFunc(found, func(r ghRequest) bool { return !r.isFrom(branch) })
	if len(found) == 0 {
		return "", nil
	}
	open := slices.IndexFunc(found, func(r ghRequest) bool { return strings.EqualFold(r.State, "OPEN") })
	return cleanURL(found[max(open, 0)].URL), nil
}

// Create opens a pull request for a branch that has been pushed, and returns its URL.
func (gh GH) Create(ctx context.Context, p Proposal) (string, error) {
	var printed []byte
	err := withBodyFile(p.Body, func(bodyFile string) (err error) {
		printed, err = gh.run(ctx, "pr", "create", "--head", p.Branch, "--base", p.Base,
			"--title", p.Title, "--body-file", bodyFile)
		return err
	})
	if address := findURL(string(printed)); err == nil && address != "" {
		return address, nil
	}
	// The answer may have been lost, or another clone may have opened the request a moment earlier.
	if address, _ := gh.Find(ctx, p.Branch); address != "" {
		return address, nil
	}
	if err == nil {
		err = fault.New(fault.Failed, "gh pr create printed no URL (%s)", gist(string(printed)))
	}
	return "", err
}

// Describe replaces a request's description.
func (gh GH) Describe(ctx context.Context, address, body string) error {
	return withBodyFile(body, func(bodyFile string) error {
		_, err := gh.run(ctx, "pr", "edit", selector(address), "--body-file", bodyFile)
		return err
	})
}

// Reopen opens a closed request again.
func (gh GH) Reopen(ctx context.Context, address string) error {
	_, err := gh.run(ctx, "pr", "reopen", selector(address))
	return err
}

// selector names a request to gh. A number keeps gh to this clone's forge, whatever host a URL in the log names.
func selector(address string) string {
	if number := Number(address); number != "" {
		return number
	}
	return address
}

func (gh GH) decode(ctx context.Context, into any, args ...string) error {
	printed, err := gh.run(ctx, args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(printed, into); err != nil {
		return unreadable(err)
	}
	return nil
}

func unreadable(err error) error {
	return fault.New(fault.Failed, "cannot read what gh printed: %w", err).WithHint("see whether gh is up to date")
}

func (gh GH) run(ctx context.Context, args ...string) ([]byte, error) {
	program, err := process.LookPath("gh", gh.Env)
	if err != nil {
		return nil, fault.New(fault.NotFound, "pull requests need gh, and %w", err).
			WithHint("install it, or for another forge: td config set land.pr_command COMMAND")
	}
	limited, cancel := context.WithTimeout(ctx, ghLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(limited, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = gh.Dir, &stdout, &stderr
	// With these, gh would colour its JSON, or print its requests among its errors.
	cmd.Env = append(gh.Env.Without("GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG"),
		"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GIT_TERMINAL_PROMPT=0", "NO_COLOR=1")
	cmd.WaitDelay = time.Second
	process.KillGroupOnCancel(cmd)
	err = cmd.Run()
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, fault.New(fault.Failed, "gh was interrupted: %w", ctx.Err())
	case limited.Err() != nil:
		return nil, fault.New(fault.Unreachable, "gh had no answer in %s", ghLimit)
	default:
		return nil, ghFailure(cmd.ProcessState.ExitCode(), stderr.String())
	}
}

// ghFailure explains a gh that failed, from its exit status and its message.
func ghFailure(status int, printed string) *fault.Error {
	const needsLogin = 4
	mentions := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(s string) bool { return strings.Contains(strings.ToLower(printed), s) })
	}
	switch {
	case mentions("known github host", "no git remotes"):
		return fault.New(fault.NotFound, "gh finds no GitHub repository among the remotes").
			WithHint("gh auth login, or for another forge: td config set land.pr_command COMMAND")
	case mentions("rate limit", "http 429", "http 5", "status code: 5", "error connecting", "dial tcp", "timeout",
		"connection re", "no such host", ": eof", "unexpected eof", "tls: "):
		return fault.New(fault.Unreachable, "gh cannot reach the forge (%s)", gist(printed))
	case status == needsLogin || mentions("http 401", "http 403", "status code: 401", "auth login", "not accessible"):
		return fault.New(fault.Forbidden, "gh has no credentials that the forge accepts (%s)", gist(printed)).
			WithHint("gh auth login")
	default:
		return fault.New(fault.Failed, "gh failed (%s)", gist(printed))
	}
}
