package landings

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
)

// This file lands on a remote. It keeps no note of a push that is under way, since the remote is the record:
// after a kill, the next landing fetches, and finds the work there or pushes it again.

// fetchOnce fetches a base's upstream, the first time that this turn needs it. A failure is
// remembered too, or each of fifty issues would wait for a remote that does not answer.
func (turn *landingTurn) fetchOnce(ctx context.Context, base engine.Base) (fetchedNow bool, err error) {
	if err, tried := turn.fetched[base.Branch]; tried {
		return false, err
	}
	_, err = turn.fetch(ctx, base)
	return true, err
}

// fetch returns the tip of a base's upstream, as the remote has it now.
func (turn *landingTurn) fetch(ctx context.Context, base engine.Base) (tip string, err error) {
	defer func() { turn.fetched[base.Branch] = err }()
	upstream, branch := base.Upstream, text.ShellWord(base.Branch)
	if upstream.Name == "" {
		return "", fault.New(fault.NotFound, "work lands on the upstream of %s, which has none", base.Branch).
			WithHint("the approval stands; give it one with: git push -u REMOTE %s; or: td config set %s %s",
				branch, engine.LandModeKey, engine.LandLocally)
	}
	tip, err = turn.p.Repo.FetchUpstream(ctx, upstream, git.Prompts(turn.opts.Prompt))
	if git.FailureOf(err) == git.NoSuchRef {
		return "", fault.From(err).
			WithHint("the approval stands; make it with: git push -u %s %s", text.ShellWord(upstream.Remote), branch)
	}
	return tip, keepsApproval(err)
}

// keepsApproval adds the next step to a failure of the remote.
func keepsApproval(err error) error {
	if git.FailureOf(err) == 0 {
		return err
	}
	return approvalStands(err)
}

// approvalStands adds the next step to a failure that is not the work's. It passes nil through.
func approvalStands(err error) error {
	if err == nil {
		return nil
	}
	failed := fault.From(err)
	hint := "the approval stands; " + failed.Hint
	return failed.WithHint("%s; then land it again", strings.TrimSuffix(hint, "; "))
}

// requireUnmoved fails with git.ErrBranchMoved if the upstream has left the commit that a landing builds on. A push
// would notice new commits by itself, but not that some were dropped during the check, and would put those back.
func (turn *landingTurn) requireUnmoved(ctx context.Context, base engine.Base) error {
	tip, err := turn.fetch(ctx, base)
	if err == nil && tip != base.Tip {
		return git.ErrBranchMoved
	}
	return err
}

// push takes a base's upstream forward to a commit. It fails with git.ErrBranchMoved if someone else got there first.
func (turn *landingTurn) push(ctx context.Context, base engine.Base, commit string) error {
	repo := turn.p.Repo
	pushErr := repo.PushUpstream(ctx, base.Upstream, commit, git.Prompts(turn.opts.Prompt))
	// Only the remote knows what became of the push. One that failed may have arrived, and git's settings can send
	// one that succeeded elsewhere.
	tip, err := turn.fetch(ctx, base)
	if err != nil {
		return keepsApproval(pushErr) // Git's word has to do.
	}
	arrived, err := repo.IsAncestor(ctx, commit, tip)
	switch {
	case err != nil || arrived:
		return err
	case pushErr == nil:
		return fault.New(fault.OutcomeUnknown, "git push succeeded, but %s does not have the work", base.Upstream.Name).
			WithHint("the approval stands; see that git pushes to where it fetches from (git remote -v), " +
				"and that push.recurseSubmodules is not \"only\"; then land it again")
	case tip != base.Tip:
		return git.ErrBranchMoved
	case git.FailureOf(pushErr) == git.Refused:
		return fault.From(pushErr).WithHint("the approval stands; if %s is protected, land through pull requests: "+
			"td config set %s %s", base.Branch, engine.LandModeKey, engine.LandByPullRequest)
	case git.FailureOf(pushErr) == git.AnswerLost:
		return fault.New(fault.Unreachable, "the push to %s was cut off, and did not arrive", base.Upstream.Name).
			WithHint("the approval stands; land it again")
	default:
		return keepsApproval(pushErr)
	}
}

// catchUp ends a turn that has landed work on a base. If it landed on the upstream, the local
// branch follows where it can fast-forward. One that stays behind is worth a warning, and no more.
func (turn *landingTurn) catchUp(ctx context.Context, branch string) error {
	layout, err := turn.p.Layout(ctx)
	if err != nil {
		return err
	}
	base, err := layout.BaseAt(ctx, branch)
	if err != nil || base.Local == "" || base.Upstream.Tip == "" {
		return err
	}
	ahead, behind, err := turn.p.Repo.AheadBehind(ctx, base.Local, base.Upstream.Tip)
	if err != nil || behind == 0 {
		return err
	}
	if base.Remote && ahead == 0 {
		if err := turn.Advance(ctx, git.Move{Branch: branch, From: base.Local, To: base.Upstream.Tip}); err != nil {
			return err
		}
		return turn.Recorded()
	}
	warning := fmt.Sprintf("%s is %d behind %s", branch, behind, base.Upstream.Name)
	if ahead > 0 {
		warning += fmt.Sprintf(" and %d ahead of it, so the two have diverged", ahead)
	}
	advice := "git pull"
	if base.Remote {
		advice += " --rebase" // a merge would be one more commit that no landing may push
	}
	turn.p.Notify(warning + "; catch up with: " + advice)
	return nil
}
