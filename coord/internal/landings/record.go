package landings

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// arrival is how some issues' work came to be in a base.
type arrival struct {
	// as is the commit that the base was at once it had the work, and before is one that lacked it.
	as, before string
	// note is for the issues' timelines.
	note string
	// unverified says that the work could not be found there.
	unverified bool
}

// setLanded is the one place where an issue stops waiting to land.
func setLanded(t *engine.Txn, issue *todo.Issue, how arrival) error {
	if err := noteArrival(t, issue, how); err != nil {
		return err
	}
	endRequest(t, issue.ID)
	t.RecordText(issue, journal.Audit, how.note)
	t.Save(issue)
	return nil
}

// noteArrival makes the changes from which the rule can tell that an issue has landed. The caller stores the issue.
func noteArrival(t *engine.Txn, issue *todo.Issue, how arrival) error {
	records := t.Issues().Submissions(issue.ID)
	present := submissions.PresentRecord(issue, records)
	if present < 0 {
		record, err := recordOfLanded(t, issue, how.before)
		if err != nil {
			return err
		}
		present = len(records)
		records = append(records, record)
	}
	records[present].LandedAs = how.as
	records[present].Unverified = how.unverified
	t.Issues().PutSubmissions(issue.ID, records)
	issue.Landing = todo.Landed
	return nil
}

// recordOfLanded makes a record for a submission that lands without one, so that
// work which is stacked on it can tell that it has landed.
func recordOfLanded(t *engine.Txn, issue *todo.Issue, before string) (landing.Record, error) {
	submitted := issue.Submission
	key := fmt.Sprint("landed commits ", submitted.Commit, submitted.Since, before)
	commits, err := engine.Fact(t, key, func(ctx context.Context) (landing.Graph, error) {
		// Work that is marked as landed may have lost its commits, and then nothing is stacked on it.
		commits, _ := t.Project.Repo.Parents(ctx, []string{submitted.Commit}, submitted.Since, before)
		return commits, ctx.Err()
	})
	record := landing.Record{Commit: submitted.Commit, Since: submitted.Since, Owners: map[string]todo.ID{}}
	for commit := range commits {
		record.Owners[commit] = issue.ID
	}
	return record, err
}

// recordLandings stores that the issues which find returns have landed, and then
// deletes the refs that kept their submissions alive.
func recordLandings(
	ctx context.Context, p *engine.Project, how arrival, find func(*engine.Txn) ([]todo.Issue, error),
) error {
	kept, err := engine.Write(ctx, p, "land", func(t *engine.Txn) (map[todo.ID][]string, error) {
		issues, err := find(t)
		if err != nil {
			return nil, err
		}
		kept := map[todo.ID][]string{}
		for _, issue := range issues {
			if err := setLanded(t, &issue, how); err != nil {
				return nil, err
			}
			for _, record := range t.Issues().Submissions(issue.ID) {
				kept[issue.ID] = append(kept[issue.ID], record.Commit)
			}
		}
		return kept, nil
	})
	if err != nil || how.unverified {
		return err
	}
	for id, commits := range kept {
		if err := p.Repo.StopKeeping(ctx, submissions.SubmittedRefs(id), commits); err != nil {
			p.Notify(fmt.Sprintf("%s has landed, but the refs to its submissions are still there: %s", id, err))
		}
	}
	return nil
}

// noteSquash records a squashed commit on the issue's worktree, and on the workspaces stacked on it.
// After a squash the base has the changes but not the commits, so git takes them for unmerged work.
// Conflict forecasts and the removal of workspaces read this record to know that they have landed.
func noteSquash(t *engine.Txn, issue *todo.Issue, baseBranch string) error {
	commit := issue.Submission.Commit
	branches, err := engine.Fact(t, "branches with "+commit, func(ctx context.Context) ([]string, error) {
		return t.Project.Repo.BranchesWith(ctx, commit)
	})
	if err != nil {
		return err
	}
	worktrees := []session.Worktree{issue.Submission.Worktree}
	for _, record := range t.Workspaces().All() {
		hasCommit := slices.Contains(branches, record.Branch) && !t.Project.IsElsewhere(record.Worktree)
		if record.Base == baseBranch && hasCommit {
			worktrees = append(worktrees, record.Worktree)
		}
	}
	for _, id := range worktrees {
		if err := setSquashed(t, id, commit); err != nil {
			return err
		}
	}
	return nil
}

// setSquashed records on a worktree the latest of its commits that its base has by a squash.
func setSquashed(t *engine.Txn, id session.Worktree, commit string) error {
	record, known := t.Workspaces().Get(id)
	if t.Project.IsGone(id) || (!known && t.Project.IsElsewhere(id)) {
		return nil
	}
	if !known {
		record.Worktree, record.CreatedAt = id, t.Now
	}
	if earlier := record.Squashed; earlier != "" {
		covered, err := engine.Fact(t, "ancestor "+commit+earlier, func(ctx context.Context) (bool, error) {
			covered, _ := t.Project.Repo.IsAncestor(ctx, commit, earlier) // git may have collected the earlier one
			return covered, ctx.Err()
		})
		if covered || err != nil {
			return err
		}
	}
	record.Squashed = commit
	t.Workspaces().Put(id, record)
	return nil
}

// recordKilled records the move of a landing that was killed. That of a batch names no one commit,
// so its issues are found as any others that the base has.
func (turn *landingTurn) recordKilled(ctx context.Context, move git.Move) (err error) {
	if move.Work == "" {
		_, err = Recognise(ctx, turn.p)
	} else {
		err = turn.record(ctx, move, "")
	}
	if err != nil {
		return err
	}
	return turn.Recorded()
}

// record marks the issues whose approved commits a move has landed: the one named,
// if any, and those that came along in its history.
func (turn *landingTurn) record(ctx context.Context, move git.Move, named todo.ID) error {
	moved, err := turn.p.Repo.Parents(ctx, []string{move.Work}, move.From)
	if err != nil {
		return err
	}
	merged, err := turn.p.Repo.IsAncestor(ctx, move.Work, move.To)
	if err != nil {
		return err
	}
	how := arrival{as: move.To, before: move.From, note: fmt.Sprintf("landed on %s as %.12s", move.Branch, move.To)}
	err = recordLandings(ctx, turn.p, how, func(t *engine.Txn) ([]todo.Issue, error) {
		candidates := t.AwaitingLanding()
		if issue, ok := t.Issues().Get(named); ok && issue.Landing == "" && issue.Approved() {
			candidates = append(candidates, issue)
		}
		var landed []todo.Issue
		for _, issue := range candidates {
			if !landing.Graph(moved).Has(issue.Submission.Commit) {
				continue
			}
			b, err := submissions.BaseOf(t, issue.Submission.Worktree)
			if err != nil {
				return nil, err
			}
			if b.Branch != move.Branch && issue.ID != named {
				continue // its own base still lacks it
			}
			landed = append(landed, issue)
			submissions.WarnOfOpenRequest(t, &issue) // from before land.mode was changed
			if !merged {
				if err := noteSquash(t, &issue, move.Branch); err != nil {
					return nil, err
				}
			}
		}
		return landed, nil
	})
	if fault.Is(err, fault.Unreachable) {
		// That code says that nothing was changed.
		return fault.New(fault.OutcomeUnknown, "%s has the work, but the team's database could not be told", move.Branch).
			WithHint("once it is back, land it again, which only records that")
	}
	return err
}
