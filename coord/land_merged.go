package coord

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// This file deals with work that reaches its base without td: by a pull request,
// or by a person's own merge, rebase or squash.

// takenAt finds a commit in the history of a base that has the changes of another commit, or "".
func (p *Project) takenAt(ctx context.Context, base git.Base, commit string) (string, error) {
	held, err := p.repo.Holds(ctx, base, commit)
	if err != nil {
		return "", err
	}
	if held {
		return base.Tip, nil
	}
	return p.repo.TakenEarlier(ctx, base, commit)
}

// markIfMerged records that an issue has landed, with those that it carries, if
// its base has taken the work already. The rule must have allowed the landing.
func (p *Project) markIfMerged(ctx context.Context, job landingJob) (bool, error) {
	takenAt, err := p.takenAt(ctx, job.base.Base, job.issue.Submission.Commit)
	if err != nil || takenAt == "" {
		return false, err
	}
	if len(job.carried) > 0 {
		// An issue that undoes the one below it matches any base, though neither has landed.
		changes, err := p.changesAnything(ctx, job)
		if err != nil || !changes {
			return false, err
		}
	}
	how := arrival{as: takenAt, note: "found already merged into " + job.base.branch}
	return true, p.markLanded(ctx, job, how)
}

func (p *Project) changesAnything(ctx context.Context, job landingJob) (bool, error) {
	commit := job.issue.Submission.Commit
	fork, err := p.repo.ForkPoint(ctx, commit, job.base.Tip, job.base.Squashed)
	if err != nil {
		return false, err
	}
	files, err := p.repo.ChangedFiles(ctx, fork, commit)
	return len(files) > 0, err
}

// markDone takes the caller's word that an issue's work is in its base.
func (p *Project) markDone(ctx context.Context, job landingJob) error {
	commit := job.issue.Submission.Commit
	how := arrival{note: "marked as landed on " + job.base.branch + " by other means"}
	if job.base.Tip != "" {
		// A commit that cannot be read is one whose changes cannot be found.
		how.as, _ = p.takenAt(ctx, job.base.Base, commit)
	}
	if how.as == "" {
		how.as, how.unverified = job.base.Tip, true
		how.note += "; its changes could not be found there"
		p.notify(fmt.Sprintf("%s does not show the changes of %.7s, so the branch of %s still counts as unmerged",
			job.base.branch, commit, job.issue.ID))
	}
	job.carried = nil
	return p.markLanded(ctx, job, how)
}

// markLanded records work that was merged by other means.
func (p *Project) markLanded(ctx context.Context, job landingJob, how arrival) error {
	how.before = job.base.Tip
	squashed := false
	if !how.unverified {
		merged, err := p.repo.IsAncestor(ctx, job.issue.Submission.Commit, job.base.Tip)
		if err != nil {
			return err
		}
		squashed = !merged
	}
	return p.recordLandings(ctx, how, func(t *txn) ([]todo.Issue, error) {
		var landed []todo.Issue
		for _, planned := range append(slices.Clone(job.carried), job.issue) {
			issue, _ := t.Issues().Get(planned.ID)
			if !planned.Approved() && t.returnedByLanding(&issue) {
				t.tell(issue.Claim.Session, "%s needs no more work: it was %s", issue.ID, how.note)
				t.finish(&issue, todo.Done)
			}
			if !approvedToLand(&issue) || issue.Submission.Commit != planned.Submission.Commit {
				if issue.ID == job.issue.ID && issue.Landing != todo.Landed {
					return nil, fault.New(fault.Conflict, "%s was changed while it was being landed", issue.ID).
						WithHint("see where it stands with: td show %s", issue.ID)
				}
				continue
			}
			landed = append(landed, issue)
			if squashed {
				if err := t.noteSquash(&issue, job.base.branch); err != nil {
					return nil, err
				}
			}
		}
		return landed, nil
	})
}

// planRepeat plans the landing of an issue that has landed before. It succeeds
// again, unless the base has lost the work since.
func (t *txn) planRepeat(issue todo.Issue, done bool) (landingJob, error) {
	b, err := t.baseOf(issue.Submission.Worktree)
	job := landingJob{issue: issue, base: b}
	records := t.Issues().Submissions(issue.ID)
	present := presentRecord(&issue, records)
	if err != nil || done || b.Tip == "" || present < 0 {
		return job, err
	}
	record := records[present]
	if record.Unverified || record.LandedAs == "" || record.LandedAs == b.Tip {
		return job, nil
	}
	inBase, err := t.baseHas(b.Tip, record)
	if err != nil || inBase {
		return job, err
	}
	job.refusal = fault.New(fault.UnmergedWork, "%s landed as %.7s, and %s does not have that any more",
		issue.ID, record.LandedAs, b.branch).
		WithHint("to land it again, have it reviewed again: td reopen %s", issue.ID)
	return job, nil
}

// recognise marks the waiting issues whose work was merged by other means, and
// counts them.
func (l Landings) recognise(ctx context.Context) (int, error) {
	if l.p.repo == nil {
		return 0, nil
	}
	waiting, err := read(ctx, l.p, func(t *txn) ([]todo.Issue, error) { return t.awaitingLanding(), nil })
	found := 0
	for len(waiting) > 0 {
		var rest []todo.Issue
		for _, issue := range waiting {
			merged, markErr := l.recogniseOne(ctx, issue.ID)
			err = errors.Join(err, markErr)
			if merged {
				found++
			} else {
				rest = append(rest, issue)
			}
		}
		// One that was found may be what another depends on, or is stacked on.
		if len(rest) == len(waiting) {
			break
		}
		waiting = rest
	}
	return found, err
}

// recogniseOne marks an issue if its work was merged by other means. An issue whose
// commits cannot be read stays waiting, and `land` says why.
func (l Landings) recogniseOne(ctx context.Context, id todo.ID) (bool, error) {
	job, err := read(ctx, l.p, func(t *txn) (landingJob, error) {
		issue, _ := t.Issues().Get(id)
		if issue.Landing != todo.AwaitsLanding {
			return landingJob{}, nil
		}
		// Workspaces are removed after this, and what an older td approved has no ref yet.
		if presentRecord(&issue, t.Issues().Submissions(id)) < 0 {
			if err := t.keep(submittedRefs(id), issue.Submission.Commit); err != nil {
				return landingJob{}, err
			}
		}
		return t.planLanding(issue)
	})
	found := false
	if err == nil && job.base.Tip != "" && job.refusal == nil {
		found, err = l.p.markIfMerged(ctx, job)
	}
	if fault.Is(err, fault.Git) || fault.Is(err, fault.Conflict) {
		return false, nil
	}
	return found, err
}
