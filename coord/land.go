package coord

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// Landings merges approved commits into their base branches, one at a time across
// all processes. Only approved commits land.
type Landings struct{ p *Project }

// Landings returns the handle.
func (p *Project) Landings() Landings { return Landings{p} }

// LandOptions say how to land.
type LandOptions struct {
	// Squash makes one commit of an issue's work.
	Squash bool
	// Remove removes the workspace afterwards, if it is finished with.
	Remove bool
	// Done merges nothing, and records that the work was merged by other means.
	Done bool
	// Output receives what the land.check command prints.
	Output io.Writer
}

// Landing is how one issue's landing went.
type Landing struct {
	ID     todo.ID `json:"id"`
	Landed bool    `json:"landed"`
	Base   string  `json:"base,omitempty"`
	// Commit is the approved commit, and Tip is where the base is with it.
	Commit string     `json:"commit,omitempty"`
	Tip    string     `json:"tip,omitempty"`
	How    LandMethod `json:"how,omitempty"`
	// Repeated says that it had landed already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
	// Workspace is what became of the workspace, if its removal was asked for.
	Workspace *Removal `json:"workspace,omitempty"`
	// Error is why the issue did not land. Only LandAll sets it.
	Error *Error `json:"error,omitempty"`
}

// LandMethod is how work got onto its base.
type LandMethod string

// The methods.
const (
	FastForward   LandMethod = "fast_forward"
	MergeCommit   LandMethod = "merge"
	SquashCommit  LandMethod = "squash"
	AlreadyMerged LandMethod = "already_merged"
	MarkedLanded  LandMethod = "marked"
)

// Land merges an issue's approved commit, and nothing after it, into its base. A
// conflict or a failed check leaves the base untouched, returns the issue to its
// implementer, and fails with the code merge_conflict or check_failed.
func (l Landings) Land(ctx context.Context, ref string, opts LandOptions) (Landing, error) {
	turn, err := l.turn(ctx, opts)
	if err != nil {
		return Landing{}, err
	}
	defer turn.Close()
	landing, err := turn.land(ctx, ref)
	if err == nil {
		turn.tidy(ctx, &landing)
	}
	return landing, err
}

// LandAll lands every issue that waits to, each after those it depends or builds
// on. One that fails does not stop the others, and has its Error set.
func (l Landings) LandAll(ctx context.Context, opts LandOptions) ([]Landing, error) {
	turn, err := l.turn(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	waiting, err := read(ctx, l.p, func(t *txn) ([]todo.Issue, error) { return t.awaitingLanding(), nil })
	if err != nil {
		return nil, err
	}
	landings := []Landing{}
	// Go round while anything lands, since that may be what the others wait for.
	for progress := true; progress && ctx.Err() == nil; {
		var heldBack []todo.Issue
		var refusals []Landing
		for _, issue := range waiting {
			landing, err := turn.land(ctx, string(issue.ID))
			if err != nil {
				landing = Landing{ID: issue.ID, Commit: issue.Submission.Commit, Error: fault.From(err)}
			}
			if errors.Is(err, errHeldBack) {
				heldBack, refusals = append(heldBack, issue), append(refusals, landing)
			} else {
				landings = append(landings, landing)
			}
		}
		if progress, waiting = len(heldBack) < len(waiting), heldBack; !progress {
			landings = append(landings, refusals...)
		}
	}
	for i := range landings {
		turn.tidy(ctx, &landings[i])
	}
	return landings, ctx.Err()
}

// awaitingLanding lists issues in the order of their submission.
func (t *txn) awaitingLanding() []todo.Issue {
	waiting := slices.DeleteFunc(t.Issues().Unsettled(), func(issue todo.Issue) bool { return issue.Landing != todo.AwaitsLanding })
	slices.SortStableFunc(waiting, func(a, b todo.Issue) int { return a.Submission.At.Compare(b.Submission.At) })
	return waiting
}

// landingTurn is the time for which this process alone may land.
type landingTurn struct {
	*git.Lander
	p    *Project
	opts LandOptions
}

// turn waits for other landings to end, and records one that was killed after it
// had moved its base.
func (l Landings) turn(ctx context.Context, opts LandOptions) (*landingTurn, error) {
	if err := l.p.needsGit(); err != nil {
		return nil, err
	}
	lander, err := l.p.repo.Lander(ctx)
	if err != nil {
		return nil, err
	}
	turn := &landingTurn{Lander: lander, p: l.p, opts: opts}
	if move := lander.Finished; move != nil {
		if err := turn.record(ctx, *move, ""); err != nil {
			return nil, errors.Join(err, turn.Close())
		}
	}
	return turn, nil
}

// landingJob is an approved issue, and all that the store has to say of its landing.
type landingJob struct {
	issue  todo.Issue
	layout *layout
	base   base
}

func (turn *landingTurn) land(ctx context.Context, ref string) (Landing, error) {
	// Someone may commit to the base while the check runs, and then it must run again.
	const attempts = 3
	for range attempts {
		job, err := read(ctx, turn.p, func(t *txn) (job landingJob, err error) {
			if job.issue, err = t.issue(ref); err != nil {
				return job, err
			}
			job.layout = t.layout()
			return job, mayLand(&job.issue)
		})
		if err != nil {
			return Landing{}, err
		}
		if landing, err := turn.attempt(ctx, job); !errors.Is(err, git.ErrBranchMoved) {
			return landing, err
		}
	}
	return Landing{}, fault.New(fault.Conflict, "the base of %s kept moving while it was being landed", ref).WithHint("land it again")
}

func mayLand(issue *todo.Issue) error {
	switch {
	case issue.Status == todo.InReview:
		return fault.New(fault.ReviewRequired, "%s is not approved yet", issue.ID).WithHint("wait for its verdict with: td wait %s", issue.ID)
	case issue.Status != todo.Closed:
		return fault.New(fault.ReviewRequired, "%s is %s, and only approved work lands", issue.ID, issue.Status).
			WithHint("its implementer submits it with: td review %s", issue.ID)
	case !issue.Approved() || issue.Submission.Commit == "":
		return fault.New(fault.WrongStatus, "%s was closed with no approved commit, so there is nothing to land", issue.ID)
	}
	return nil
}

func (turn *landingTurn) attempt(ctx context.Context, job landingJob) (landing Landing, err error) {
	issue, repo := &job.issue, turn.p.repo
	if job.base, err = job.layout.base(ctx, issue.Submission.Worktree); err != nil {
		return landing, err
	}
	landing = Landing{ID: issue.ID, Landed: true, Base: job.base.branch, Commit: issue.Submission.Commit, Tip: job.base.Tip}
	switch {
	case issue.Landing == todo.Landed:
		landing.How, landing.Repeated = AlreadyMerged, true
		return landing, nil
	case turn.opts.Done:
		landing.How = MarkedLanded
		return landing, turn.p.markLanded(ctx, job, "marked as landed on "+job.base.branch+" by other means")
	case job.base.Tip == "":
		return landing, fault.New(fault.NotFound, "%s has no branch to land on", issue.ID).WithHint("name one with: td config set %s BRANCH", baseKey)
	}
	merge, err := repo.Merge(ctx, job.base.Base, landing.Commit)
	if err != nil {
		return landing, err
	}
	if merge.Empty {
		landing.How = AlreadyMerged
		return landing, turn.p.markLanded(ctx, job, foundMerged(job.base.branch))
	}
	commits, err := repo.Commits(ctx, landing.Commit, job.base.Tip, job.base.Squashed)
	if err == nil {
		err = turn.vet(ctx, issue, commits)
	}
	if err != nil {
		return landing, err
	}
	if len(merge.Conflicts) > 0 {
		return landing, turn.sendBack(ctx, job, fault.New(fault.MergeConflict, "%s conflicts with %s in %s", issue.ID, job.base.branch, some(merge.Conflicts)))
	}
	if landing.Tip, landing.How, err = turn.commit(ctx, job, merge.Tree, commits); err != nil {
		return landing, err
	}
	return landing, turn.advance(ctx, job, git.Move{Branch: job.base.branch, From: job.base.Tip, To: landing.Tip, Work: landing.Commit})
}

// commit makes the commit that the base is to move to, or finds that it is there.
func (turn *landingTurn) commit(ctx context.Context, job landingJob, tree string, commits []git.Commit) (string, LandMethod, error) {
	issue, repo, approved := &job.issue, turn.p.repo, job.issue.Submission.Commit
	trailer := "\n\nIssue: " + string(issue.ID)
	if turn.opts.Squash {
		message := issue.Title + "\n"
		for _, c := range slices.Backward(commits) {
			message += "\n* " + c.Subject
		}
		tip, err := repo.CommitTree(ctx, tree, message+trailer, approved, job.base.Tip)
		return tip, SquashCommit, err
	}
	if ahead, err := repo.IsAncestor(ctx, job.base.Tip, approved); ahead || err != nil {
		return approved, FastForward, err
	}
	tip, err := repo.CommitTree(ctx, tree, fmt.Sprintf("Merge %s: %s", issue.ID, issue.Title)+trailer, "", job.base.Tip, approved)
	return tip, MergeCommit, err
}

// advance checks the merged result and, if the approval still stands, moves the base.
func (turn *landingTurn) advance(ctx context.Context, job landingJob, move git.Move) error {
	stillApproved := func(t *txn) (check string, err error) {
		if now, _ := t.Issues().Get(job.issue.ID); now.Deleted() || !now.Approved() || now.Submission.Commit != move.Work {
			return "", fault.New(fault.Conflict, "%s was reopened or deleted while it was being landed", job.issue.ID)
		}
		return t.script(checkKey)
	}
	check, err := read(ctx, turn.p, stillApproved)
	if err == nil && check != "" {
		if err = turn.check(ctx, job, move, check); err == nil {
			_, err = read(ctx, turn.p, stillApproved)
		}
	}
	if err == nil {
		err = turn.Advance(ctx, move)
	}
	if err != nil {
		return err
	}
	return turn.record(context.WithoutCancel(ctx), move, job.issue.ID)
}

func (turn *landingTurn) check(ctx context.Context, job landingJob, move git.Move, script string) error {
	if err := turn.CanAdvance(ctx, move); err != nil { // sooner than after a long check
		return err
	}
	err := turn.Try(ctx, move.To, func(trial git.Worktree) error {
		if _, err := turn.p.repo.CopyIncluded(ctx, turn.p.source(), trial); err != nil {
			return err
		}
		run := scriptRun{key: checkKey, script: script, dir: trial.Root, issue: job.issue.ID, output: turn.opts.Output}
		return turn.p.runScript(ctx, run, fault.CheckFailed)
	})
	if fault.Is(err, fault.CheckFailed) {
		return turn.sendBack(ctx, job, fault.New(fault.CheckFailed, "with %s merged into %s, %w", job.issue.ID, move.Branch, err))
	}
	return err
}

// tidy removes a landed issue's workspace, if that was asked for and loses nothing.
func (turn *landingTurn) tidy(ctx context.Context, landing *Landing) {
	if !turn.opts.Remove || !landing.Landed {
		return
	}
	workspaces := turn.p.Workspaces()
	if s, err := workspaces.find(ctx, string(landing.ID)); err == nil && s.apart() {
		landing.Workspace = new(workspaces.retire(ctx, s, false))
	}
}
