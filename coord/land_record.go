package coord

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// landed is the one place where an issue stops waiting to land.
func (t *txn) landed(issue *todo.Issue, how string) {
	issue.Landing = todo.Landed
	t.note(issue, journal.Audit, how)
	t.save(issue)
}

// squashed notes that a worktree's base has a commit's changes, perhaps without
// its history, so that later work there is not merged a second time.
func (t *txn) squashed(id session.Worktree, commit string) {
	if w, ok := t.p.repo.Worktree(string(id)); ok {
		record, known := t.Workspaces().Get(id)
		if record.Squashed = commit; !known {
			record.Worktree, record.CreatedAt = session.Worktree(w.ID), t.now
		}
		t.Workspaces().Put(id, record)
	}
}

// record marks the issues whose approved commits a move has landed: the one named,
// if any, and those that came along in its history.
func (turn *landingTurn) record(ctx context.Context, move git.Move, named todo.ID) error {
	commits, err := turn.p.repo.Commits(ctx, move.Work, move.From)
	if err != nil {
		return err
	}
	merged, err := turn.p.repo.IsAncestor(ctx, move.Work, move.To)
	if err != nil {
		return err
	}
	landed := setOf(commits)
	_, err = write(ctx, turn.p, "land", func(t *txn) (struct{}, error) {
		issues := t.awaitingLanding()
		if issue, ok := t.Issues().Get(named); ok && issue.Landing == "" && issue.Approved() {
			issues = append(issues, issue)
		}
		for _, issue := range issues {
			if commit := issue.Submission.Commit; landed[commit] {
				t.landed(&issue, fmt.Sprintf("landed on %s as %.12s", move.Branch, move.To))
				if commit == move.Work && !merged {
					t.squashed(issue.Submission.Worktree, commit)
				}
			}
		}
		return struct{}{}, nil
	})
	if err != nil {
		return err
	}
	return turn.Recorded()
}

func foundMerged(branch string) string { return "found already merged into " + branch }

// markLanded records work that was merged by other means.
func (p *Project) markLanded(ctx context.Context, job landingJob, how string) error {
	submitted := job.issue.Submission
	var squashed bool
	if job.base.Tip != "" {
		// Only a base that really has the changes may be treated as having them.
		merged, _ := p.repo.IsAncestor(ctx, submitted.Commit, job.base.Tip)
		held, _ := p.repo.Holds(ctx, job.base.Base, submitted.Commit)
		older, _ := p.repo.IsAncestor(ctx, submitted.Commit, job.base.Squashed)
		if squashed = held && !merged && !older; !held {
			how += "; its changes could not be found there"
			p.notify(fmt.Sprintf("%s does not show the changes of %.7s, so the branch of %s still counts as unmerged", job.base.branch, submitted.Commit, job.issue.ID))
		}
	}
	_, err := write(ctx, p, "land", func(t *txn) (struct{}, error) {
		issue, _ := t.Issues().Get(job.issue.ID)
		if issue.Approved() && issue.Landing != todo.Landed && issue.Submission.Commit == submitted.Commit {
			if t.landed(&issue, how); squashed {
				t.squashed(submitted.Worktree, submitted.Commit)
			}
		}
		return struct{}{}, nil
	})
	return err
}

// recognise marks the waiting issues whose work was merged by other means, and
// counts them.
func (l Landings) recognise(ctx context.Context) (found int, err error) {
	if l.p.repo == nil {
		return 0, nil
	}
	jobs, err := read(ctx, l.p, func(t *txn) (jobs []landingJob, _ error) {
		known := t.layout()
		for _, issue := range t.awaitingLanding() {
			jobs = append(jobs, landingJob{issue: issue, layout: known})
		}
		return jobs, nil
	})
	for _, job := range jobs {
		var baseErr error
		if job.base, baseErr = job.layout.base(ctx, job.issue.Submission.Worktree); baseErr != nil || job.base.Tip == "" {
			continue
		}
		// A commit that cannot be read stays waiting, and `land` says why.
		if held, _ := l.p.repo.Holds(ctx, job.base.Base, job.issue.Submission.Commit); held {
			found++
			err = errors.Join(err, l.p.markLanded(ctx, job, foundMerged(job.base.branch)))
		}
	}
	return found, err
}

// sendBack returns an issue that could not land to its implementer and its
// worktree, as a rejection does, and returns the cause with the next step.
func (turn *landingTurn) sendBack(ctx context.Context, job landingJob, cause *fault.Error) error {
	submitted := job.issue.Submission
	next := fmt.Sprintf("merge %s into its branch, mend it, then: td review %s", job.base.branch, job.issue.ID)
	_, err := write(ctx, turn.p, "land", func(t *txn) (struct{}, error) {
		issue, _ := t.Issues().Get(job.issue.ID)
		if !issue.Approved() || issue.Submission.Commit != submitted.Commit {
			return struct{}{}, nil
		}
		tip, err := t.tipOf(&issue)
		if err != nil {
			return struct{}{}, err
		}
		issue.Status, issue.Rework, issue.Landing, issue.OutcomeTag = todo.Open, true, "", ""
		issue.ClosedAt, issue.ClosedBy = time.Time{}, ""
		if heir := t.heirOf(issue.Implementer); heir != "" {
			issue.Status = todo.InProgress
			issue.Claim = todo.Claim{Session: heir, Worktree: submitted.Worktree, Phase: todo.Working, Commit: submitted.Since, At: submitted.At}
		}
		t.record(journal.Entry{
			Issue: issue.ID, Type: journal.Reviewed, Text: "could not land: " + cause.Message, Git: tip,
			Verdict: review.Verdict{Decision: review.Rejected, Commit: submitted.Commit, RequestedBy: issue.RequestedBy},
		})
		t.tell(issue.Claim.Session, "%s could not land and is yours again (%s): %s", issue.ID, next, cause.Message)
		t.save(&issue)
		return struct{}{}, nil
	})
	if err != nil {
		return err
	}
	return cause.WithHint("%s is untouched, and the issue is back with its implementer: %s", job.base.branch, next)
}

// heirOf is the session that carries on a session's line, or else that session.
func (t *txn) heirOf(id session.ID) session.ID {
	s, ok := t.Sessions().Get(id)
	if !ok {
		return ""
	}
	line := t.Sessions().Line(s.Line)
	if i := slices.IndexFunc(line, func(id session.ID) bool { next, _ := t.Sessions().Get(id); return !next.Ended() }); i >= 0 {
		return line[i]
	}
	return id
}
