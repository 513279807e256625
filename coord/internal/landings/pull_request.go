package landings

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/forge"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/internal/sys/environ"
)

// proposal is one attempt at landing an issue through its pull request. Each step first looks at what the remote and
// the forge have, so any of them can be repeated after a kill, by any clone.
type proposal struct {
	turn *landingTurn
	job  landingJob
	// branch is the request's, once it has been fetched. Its Tip is empty if the remote lacks it.
	branch git.Upstream
	// status is what gh said. It stays zero for a request that is new, or that a command opened.
	status pullrequest.Status
	// caution is what is amiss with a request that goes on waiting.
	caution string
}

// propose is where a landing goes on when land.mode is pr. By then the upstream has been fetched, and the rules allow
// the work to land, or did when it was pushed. If the issue goes on waiting, the result has its pull request.
func (turn *landingTurn) propose(ctx context.Context, job landingJob) (api.Landing, error) {
	pr := &proposal{turn: turn, job: job}
	// Git can show that the work has landed even if the forge cannot be asked.
	lookErr := pr.look(ctx)
	foundIn, err := markIfMerged(ctx, turn.p, pr.job)
	if err == nil && foundIn == "" {
		err = lookErr
	}
	if err == nil && foundIn == "" {
		foundIn, err = pr.advance(ctx)
	}
	if errors.Is(err, errLandedMeanwhile) {
		foundIn, err = job.base.Tip, nil
	}
	result := api.Landing{
		ID: job.issue.ID, Base: job.base.Branch, Commit: job.issue.Submission.Commit, PullRequest: pr.job.request.URL,
	}
	if foundIn != "" {
		result.Landed, result.Tip, result.How = true, foundIn, api.AlreadyMerged
	} else {
		result.Caution = pr.caution
	}
	return result, err
}

// advance takes the next step for work that git does not find in its base. If the work has landed all the same,
// it returns the base's tip.
func (pr *proposal) advance(ctx context.Context) (foundIn string, err error) {
	upToDate := pr.job.request.Offers(pr.job.issue.Submission)
	if upToDate && pr.job.mergedHead != "" {
		return pr.settleMerged(ctx)
	}
	mergedEarlierWork := pr.status.State == pullrequest.Merged
	switch {
	case upToDate && !mergedEarlierWork:
		return "", pr.follow(ctx)
	case pr.job.refusal != nil:
		return "", pr.job.refusal
	case pr.turn.onlyFollows:
		pr.caution = "no pull request has the approved work yet, which takes: td land " + string(pr.job.issue.ID)
		return "", nil
	default:
		return "", pr.offer(ctx)
	}
}

// remember changes the issue's record of its request, and shows the request's URL on the issue.
func (pr *proposal) remember(ctx context.Context, change func(*pullrequest.Record)) error {
	id := pr.job.issue.ID
	ctx = context.WithoutCancel(ctx)
	record, err := engine.Write(ctx, pr.turn.p, "land", func(t *engine.Txn) (pullrequest.Record, error) {
		record, _ := t.PullRequests().Get(id)
		if record.Earlier != pr.job.request.Earlier {
			return record, fault.New(fault.Conflict, "another landing has dealt with the pull request of %s", id).
				WithHint("see where it stands with: td show %s", id)
		}
		change(&record)
		t.PullRequests().Put(id, record)
		showRequest(t, id, record.URL)
		return record, nil
	})
	if err == nil {
		pr.job.request = record
	}
	return err
}

func (pr *proposal) branchName() string { return pr.job.request.Branch(pr.job.issue.ID) }

// dir is where gh and land.pr_command run.
func (pr *proposal) dir() string {
	if root := pr.turn.p.CopySource().Root; root != "" {
		return root
	}
	return pr.turn.p.Dir
}

func (pr *proposal) env() environ.Env {
	return engine.WorkspaceEnv(pr.turn.p, pr.dir(), pr.job.issue.ID)
}

// ask puts one question to gh. If the forge cannot be reached or will not let gh in, the rest of the turn does not try
// again, or each of fifty issues would wait for it.
func (pr *proposal) ask(question func(forge.GH) error) error {
	if pr.turn.forgeDown != nil {
		return pr.turn.forgeDown
	}
	gh := forge.GH{Dir: pr.dir(), Env: pr.env()}
	// Of several remotes gh prefers one named "upstream", and the branch is on the one that the base follows.
	urls := pr.turn.p.Repo.RemoteURLs()
	address := urls[pr.job.base.Upstream.Remote]
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(address, prefix) }
	isHosted := slices.ContainsFunc([]string{"git@", "ssh://", "https://", "http://"}, hasPrefix)
	if len(urls) > 1 && isHosted && gh.Env.Get("GH_REPO") == "" {
		gh.Env = append(gh.Env, "GH_REPO="+address)
	}
	err := approvalStands(question(gh))
	if fault.Is(err, fault.Unreachable) || fault.Is(err, fault.Forbidden) {
		pr.turn.forgeDown = err
	}
	return err
}
