package landings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

// markIfMerged records that an issue has landed, with those that it carries, if its base or that
// base's upstream has taken the work already. It returns the tip of the one that has, or "".
// The rule must have allowed the landing, now or when its pull request was opened.
func markIfMerged(ctx context.Context, p *engine.Project, job landingJob) (foundIn string, err error) {
	branch := job.base.Name()
	added, err := findAdditions(ctx, p, job)
	takenAt := added.takenAt
	if err == nil && takenAt == "" {
		takenAt, err = takenByBase(ctx, p, job)
	}
	if err == nil && takenAt == "" {
		takenAt, err = takenUpstream(ctx, p, job)
		branch, job.base.Tip = job.base.Upstream.Name, job.base.Upstream.Tip
	}
	if err != nil || takenAt == "" {
		return "", err
	}
	lost, err := lostMending(ctx, p, job)
	if err != nil || len(lost) > 0 {
		return "", err
	}
	note := fmt.Sprintf("found already merged into %s%s", branch, added)
	more := added.head != ""
	if !more {
		more, err = squashedWithMore(ctx, p, job)
		if err != nil {
			return "", err
		}
		if more {
			note += ", in a commit with changes that someone else added, which were not reviewed for this issue"
		}
	}
	if job.refusal != nil {
		note += fmt.Sprintf(", though it had been held back here (%s)", job.refusal)
	}
	if more || job.refusal != nil {
		p.Notify(fmt.Sprintf("%s was %s", job.issue.ID, note))
	}
	return job.base.Tip, markLanded(ctx, p, job, arrival{as: takenAt, note: note})
}

// takenByBase finds the commit at which a base took an issue's work. It is empty if there is none.
func takenByBase(ctx context.Context, p *engine.Project, job landingJob) (string, error) {
	takenAt, err := submissions.TakenAt(ctx, p, job.base.Base, job.issue.Submission.Commit)
	if err != nil || takenAt == "" {
		return "", err
	}
	redone, err := redoesRevertedChange(ctx, p, job, takenAt)
	if err != nil || redone {
		return "", err
	}
	if len(job.carried) > 0 || job.refusal != nil {
		// An issue that undoes the one below it matches any base, though neither has landed.
		changes, err := changesAnything(ctx, p, job)
		if err != nil || !changes {
			return "", err
		}
	}
	return takenAt, nil
}

// redoesRevertedChange reports whether the base had a change at takenAt, but had undone
// it again by the time that the work was submitted. The approval is then for putting it back.
func redoesRevertedChange(ctx context.Context, p *engine.Project, job landingJob, takenAt string) (bool, error) {
	if job.baseAtSubmission == "" || takenAt == job.base.Tip {
		return false, nil
	}
	// Git may have collected the commit after a reset of the base, which is a "no".
	takenBefore, _ := p.Repo.IsAncestor(ctx, takenAt, job.baseAtSubmission)
	if !takenBefore {
		return false, ctx.Err()
	}
	then := job.base.Base
	then.Tip = job.baseAtSubmission
	merge, err := p.Repo.Merge(ctx, then, job.issue.Submission.Commit)
	return err == nil && len(merge.Conflicts) == 0 && !merge.Empty, err
}

// changesAnything reports whether an issue's work, with all that it is stacked on,
// differs from where it left its base.
func changesAnything(ctx context.Context, p *engine.Project, job landingJob) (bool, error) {
	commit := job.issue.Submission.Commit
	fork, err := p.Repo.ForkPoint(ctx, commit, job.base.Tip, job.base.Squashed)
	if err != nil {
		return false, err
	}
	files, err := p.Repo.ChangedFiles(ctx, fork, commit)
	return len(files) > 0, err
}

// markDone takes the caller's word that an issue's work is in its base.
func markDone(ctx context.Context, p *engine.Project, job landingJob) error {
	commit := job.issue.Submission.Commit
	how := arrival{note: "marked as landed on " + job.base.Name() + " by other means"}
	if job.base.Tip != "" {
		// A commit that cannot be read is one whose changes cannot be found.
		how.as, _ = submissions.TakenAt(ctx, p, job.base.Base, commit)
	}
	if how.as == "" && job.base.Tip != "" {
		how.as, _ = takenUpstream(ctx, p, job)
		if how.as != "" {
			job.base.Tip = job.base.Upstream.Tip
		}
	}
	if how.as == "" {
		how.as = job.base.Tip
		how.unverified = true
		how.note += "; its changes could not be found there"
		p.Notify(fmt.Sprintf("%s does not show the changes of %.7s, so the branch of %s still counts as unmerged",
			job.base.Name(), commit, job.issue.ID))
	}
	job.carried = nil
	return markLanded(ctx, p, job, how)
}

// markLanded records work that was merged by other means.
func markLanded(ctx context.Context, p *engine.Project, job landingJob, how arrival) error {
	how.before = job.base.Tip
	squashed := false
	if !how.unverified {
		merged, err := p.Repo.IsAncestor(ctx, job.issue.Submission.Commit, job.base.Tip)
		if err != nil {
			return err
		}
		squashed = !merged
	}
	return recordLandings(ctx, p, how, func(t *engine.Txn) ([]todo.Issue, error) {
		var landed []todo.Issue
		for _, planned := range append(slices.Clone(job.carried), job.issue) {
			issue, _ := t.Issues().Get(planned.ID)
			// `land --done` also settles an issue that an earlier landing sent back.
			if !planned.Approved() && returnedByLanding(t, &issue) {
				t.LeaveNotice(issue.Claim.Session, "%s needs no more work: it was %s", issue.ID, how.note)
				t.Finish(&issue, todo.Done)
			}
			if !isApprovedAsPlanned(&issue, &planned) {
				if issue.ID == job.issue.ID && issue.Landing != todo.Landed {
					return nil, changedMeanwhile(issue.ID)
				}
				continue
			}
			landed = append(landed, issue)
			cameWithUpper := squashed && issue.ID != job.issue.ID
			onTrust := how.unverified && job.mergedHead == ""
			if cameWithUpper || onTrust {
				submissions.WarnOfOpenRequest(t, &issue)
			}
			if squashed {
				if err := noteSquash(t, &issue, job.base.Branch); err != nil {
					return nil, err
				}
			}
		}
		return landed, nil
	})
}

// planRepeat plans the landing of an issue that has landed before. It succeeds
// again, unless the base has lost the work since.
func planRepeat(t *engine.Txn, issue todo.Issue, done bool) (landingJob, error) {
	b, err := submissions.BaseOf(t, issue.Submission.Worktree)
	job := landingJob{issue: issue, base: b}
	records := t.Issues().Submissions(issue.ID)
	present := submissions.PresentRecord(&issue, records)
	nothingToCheck := done || b.Tip == "" || present < 0
	if err != nil || nothingToCheck {
		return job, err
	}
	record := records[present]
	if record.Unverified || record.LandedAs == "" || record.LandedAs == b.Tip {
		return job, nil
	}
	// It may have landed since a survey in this same transaction fetched, so it is an occasion of its own.
	inBase, err := submissions.LatestBaseHas(t, b, record, record.LandedAs)
	if err != nil || inBase {
		return job, err
	}
	inUpstream, err := upstreamHas(t, b, &issue)
	if err != nil || inUpstream {
		job.base.Tip = b.Upstream.Tip
		return job, err
	}
	hint := "to land it again, have it reviewed again: td reopen " + string(issue.ID)
	if b.Remote {
		hint = fmt.Sprintf("if it landed only on the local %s, push that; %s", b.Branch, hint)
	}
	job.refusal = fault.New(fault.UnmergedWork, "%s landed as %.7s, and %s does not have that any more",
		issue.ID, record.LandedAs, b.Name()).WithHint("%s", hint)
	return job, nil
}

// Recognise marks the waiting issues whose work was merged by other means, and
// counts them.
func Recognise(ctx context.Context, p *engine.Project) (int, error) {
	if p.Repo == nil {
		return 0, nil
	}
	waiting, err := engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Issue, error) { return t.AwaitingLanding(), nil })
	found := 0
	for len(waiting) > 0 {
		var rest []todo.Issue
		for _, issue := range waiting {
			merged, markErr := recogniseOne(ctx, p, issue.ID)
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
func recogniseOne(ctx context.Context, p *engine.Project, id todo.ID) (bool, error) {
	job, err := engine.Read(ctx, p, func(t *engine.Txn) (landingJob, error) {
		issue, _ := t.Issues().Get(id)
		if issue.Landing != todo.AwaitsLanding {
			return landingJob{}, nil
		}
		// Workspaces are removed after this, and what an older td approved has no ref yet.
		if submissions.PresentRecord(&issue, t.Issues().Submissions(id)) < 0 {
			if err := submissions.Keep(t, submissions.SubmittedRefs(id), issue.Submission.Commit); err != nil {
				return landingJob{}, err
			}
		}
		return planLanding(t, issue)
	})
	foundIn := ""
	// Where work lands on a remote that was never fetched, the local base must not answer for it.
	known := job.base.Tip != "" && (!job.base.Remote || job.base.Upstream.Tip != "")
	if err == nil && known && !job.isRefused() {
		foundIn, err = markIfMerged(ctx, p, job)
	}
	if fault.Is(err, fault.Git) || fault.Is(err, fault.Conflict) {
		return false, nil
	}
	return foundIn != "", err
}
