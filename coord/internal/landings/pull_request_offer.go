package landings

import (
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/forge"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// offer opens a pull request for the approved commit, or brings the issue's request up to date with it.
func (pr *proposal) offer(ctx context.Context) error {
	command, err := pr.prepareOffer(ctx)
	if err != nil {
		return err
	}
	branch, err := pr.planPush(ctx)
	if err != nil {
		return err
	}
	checked, err := pr.check(ctx)
	if err != nil {
		return err
	}
	if err := pr.requireNotMergedMeanwhile(ctx); err != nil {
		return err
	}
	text, err := pr.describe(ctx, checked)
	if err != nil {
		return err
	}
	if err := pr.push(ctx, branch); err != nil {
		return err
	}
	if pr.job.request.URL == "" {
		return pr.open(ctx, command, text)
	}
	return pr.update(ctx, text)
}

// prepareOffer settles which request the work goes to, and leaves that one open if it exists. It returns
// land.pr_command, whose script is empty if it is not needed.
func (pr *proposal) prepareOffer(ctx context.Context) (forge.Command, error) {
	if err := pr.requireDependenciesLanded(ctx); err != nil {
		return forge.Command{}, err
	}
	if err := pr.requireMendingKept(ctx); err != nil {
		return forge.Command{}, err
	}
	if pr.job.request.URL != "" {
		usable, err := pr.revive(ctx)
		if err != nil || usable {
			return forge.Command{}, err
		}
		pr.status, pr.branch, pr.job.othersBranch = pullrequest.Status{}, git.Upstream{}, ""
		if err := pr.remember(ctx, func(r *pullrequest.Record) { *r = r.Next() }); err != nil {
			return forge.Command{}, err
		}
	}
	command, err := pr.command(ctx)
	if err != nil {
		return command, err
	}
	return command, pr.adopt(ctx, command)
}

// requireDependenciesLanded holds back work that is stacked on its dependency. Elsewhere the two land together,
// but here each has its own request, and this one's could be merged without the other's.
func (pr *proposal) requireDependenciesLanded(ctx context.Context) error {
	unmet, err := engine.Read(ctx, pr.turn.p, func(t *engine.Txn) ([]todo.ID, error) {
		return t.UnmetDependencies(&pr.job.issue), nil
	})
	if err != nil || len(unmet) == 0 {
		return err
	}
	return fault.New(fault.UnmergedWork, "%w %s: it depends on %s, which has yet to land",
		errHeldBack, pr.job.issue.ID, unmet[0]).WithHint("once that is merged: td land --all")
}

// revive reports whether the issue's request can take more work, and opens it again if it was closed.
// That comes before the push, since GitHub will not reopen a request whose branch was rewritten meanwhile.
func (pr *proposal) revive(ctx context.Context) (usable bool, err error) {
	request := pr.job.request
	switch {
	case request.ByCommand && pr.branch.Tip == "":
		return false, nil
	case request.ByCommand && request.Commit != "":
		merged, err := hasOfferedWork(ctx, pr.turn.p, pr.job)
		return !merged, err
	case pr.status.State != pullrequest.Closed:
		return pr.status.State == pullrequest.Open, nil
	case !request.Closed:
		return false, pr.heedFeedback(ctx) // It was closed while the work was being mended, and nobody here has heard.
	}
	err = pr.ask(func(gh forge.GH) error { return gh.Reopen(ctx, request.URL) })
	if fault.Is(err, fault.Failed) && ctx.Err() == nil {
		pr.turn.p.Notify(fmt.Sprintf("%s stays closed, so the work gets a new pull request: %s", request.URL, err))
		return false, nil
	}
	return true, err
}

func (pr *proposal) command(ctx context.Context) (forge.Command, error) {
	p := pr.turn.p
	script, err := engine.Read(ctx, p, func(t *engine.Txn) (string, error) {
		return t.TrustedCommand(engine.PullRequestKey)
	})
	return forge.Command{
		Name: engine.PullRequestKey, Script: script, Dir: pr.dir(), Env: append(pr.env(), "GIT_TERMINAL_PROMPT=0"),
		Receipt: filepath.Join(p.Repo.CommonDir, "td-pull-request-"+path.Base(pr.branchName())),
	}, err
}

// adopt records a request that an earlier landing opened, and was killed before it could record. The landing then
// starts again, since anything may have happened to the request since.
func (pr *proposal) adopt(ctx context.Context, command forge.Command) (err error) {
	var address string
	if command.Script != "" {
		address, err = pr.openedByCommand(ctx, command)
	} else {
		err = pr.ask(func(gh forge.GH) (err error) {
			address, err = gh.Find(ctx, pr.branchName())
			return err
		})
	}
	if err != nil || address == "" {
		return err
	}
	err = pr.remember(ctx, func(r *pullrequest.Record) {
		r.URL, r.ByCommand = address, command.Script != ""
		if last := len(r.Pushed) - 1; last >= 0 && r.Pushed[last] == pr.job.issue.Submission.Commit {
			pr.noteOffered(r)
		}
	})
	if err != nil {
		return err
	}
	command.Forget()
	return errStartAgain
}

// openedByCommand finds the URL of a request that land.pr_command has opened, or "". If the command was killed, lost
// its answer or ran in another clone, only the remote's refs show the request.
func (pr *proposal) openedByCommand(ctx context.Context, command forge.Command) (string, error) {
	address, err := command.Opened(ctx)
	request := pr.job.request
	if address != "" || err != nil || len(request.Pushed) == 0 {
		return address, err
	}
	repo, remote := pr.turn.p.Repo, pr.job.base.Upstream.Remote
	tips, err := repo.RemoteTips(ctx, remote, forge.HeadRefPatterns(), git.Prompts(pr.turn.opts.Prompt))
	sought := forge.Sought{Remote: repo.RemoteURLs()[remote], Commits: request.Pushed, After: request.Previous}
	return sought.Among(tips), keepsApproval(err)
}

// open makes the request, for a branch that has been pushed.
func (pr *proposal) open(ctx context.Context, command forge.Command, text forge.Proposal) (err error) {
	var address string
	if command.Script != "" {
		address, err = command.Create(ctx, text)
		err = approvalStands(err)
	} else {
		err = pr.ask(func(gh forge.GH) (err error) {
			address, err = gh.Create(ctx, text)
			return err
		})
	}
	if err != nil {
		return err
	}
	err = pr.remember(ctx, func(r *pullrequest.Record) {
		r.URL, r.ByCommand, r.Body = address, command.Script != "", pullrequest.Fingerprint(text.Body)
		pr.noteOffered(r)
	})
	if err == nil {
		command.Forget()
	}
	return err
}

// update follows the push of mended work. With gh it renews the description, unless someone has edited that.
func (pr *proposal) update(ctx context.Context, text forge.Proposal) error {
	request := pr.job.request
	body := request.Body
	edited := body != "" && pr.status.Body != "" && pullrequest.Fingerprint(pr.status.Body) != body
	if !request.ByCommand && !edited {
		err := pr.ask(func(gh forge.GH) error { return gh.Describe(ctx, request.URL, text.Body) })
		if err == nil {
			body = pullrequest.Fingerprint(text.Body)
		} else {
			pr.turn.p.Notify(fmt.Sprintf("%s has the mended work, but its old description: %s", request.URL, err))
		}
	}
	return pr.remember(ctx, func(r *pullrequest.Record) {
		r.Body = body
		pr.noteOffered(r)
	})
}

func (pr *proposal) noteOffered(r *pullrequest.Record) {
	submitted := pr.job.issue.Submission
	r.Commit, r.SubmittedAt, r.Closed = submitted.Commit, submitted.At, false
}

// showRequest puts a request's URL on its issue, and in the timeline.
func showRequest(t *engine.Txn, id todo.ID, address string) {
	issue, _ := t.Issues().Get(id)
	if issue.PullRequest == address {
		return
	}
	if address != "" {
		t.RecordText(&issue, journal.Audit, "opened the pull request "+address)
	}
	issue.PullRequest = address
	t.Save(&issue)
}
