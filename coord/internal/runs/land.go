package runs

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

// Land lands approved issues together, and removes their workspaces. One that another run is landing, or has landed,
// is left out of the result. output receives what land.check prints.
func (r *Run) Land(ctx context.Context, ids []todo.ID, output io.Writer) ([]api.Landing, error) {
	opened, err := writePatiently(ctx, r.p, func(t *engine.Txn) ([]attempt.Attempt, error) {
		return r.openLandings(t, ids), nil
	})
	if err != nil || len(opened) == 0 {
		return nil, err
	}
	var refs []string
	for _, a := range opened {
		refs = append(refs, string(a.Issue))
	}
	results, err := landings.LandBatch(ctx, r.p, api.LandRequest{Remove: true, Output: output}, refs...)
	results = slices.DeleteFunc(results, func(result api.Landing) bool { return result.Repeated })
	_, closeErr := writePatiently(ctx, r.p, func(t *engine.Txn) (none struct{}, _ error) {
		for _, a := range opened {
			r.closeLanding(t, a, results)
		}
		return none, nil
	})
	return results, errors.Join(err, closeErr)
}

// openLandings begins an attempt for each of the issues that still waits to land. A pull request is asked after again
// and again, which must not fill the log, so that attempt is stored only if something comes of it.
func (r *Run) openLandings(t *engine.Txn, ids []todo.ID) (opened []attempt.Attempt) {
	byPullRequest := engine.LandMode(t.Setting(engine.LandModeKey)) == engine.LandByPullRequest
	for _, issue := range t.LoadIssues(ids) {
		history := t.Attempts().Of(issue.ID)
		if issue.Landing != todo.AwaitsLanding || slices.ContainsFunc(history, attempt.Attempt.Open) {
			continue
		}
		a := attempt.Attempt{
			Issue: issue.ID, Role: attempt.Land, Stage: attempt.Landing, Name: r.name(), Run: r.record,
			Commit: issue.Submission.Commit, StartedAt: t.Now,
		}
		if !byPullRequest {
			a.Number = len(history) + 1
			t.Attempts().Put(a)
		}
		opened = append(opened, a)
	}
	return opened
}

// closeLanding stores how an issue's landing went.
func (r *Run) closeLanding(t *engine.Txn, a attempt.Attempt, results []api.Landing) {
	a.Outcome = attempt.CutOff
	if at := slices.IndexFunc(results, func(result api.Landing) bool { return result.ID == a.Issue }); at >= 0 {
		a.Outcome, a.Reason = outcomeOfLanding(results[at])
	}
	stored, _ := t.Attempts().Get(a)
	switch {
	case a.Number == 0 && (a.Outcome == attempt.Landed || a.Outcome == attempt.Failed):
		a.Number = len(t.Attempts().Of(a.Issue)) + 1
	case !stored.Open() || stored.Run.ID != r.record.ID:
		return
	}
	issue, _ := t.Issues().Get(a.Issue)
	end(t, &issue, &a)
	t.Attempts().Put(a)
}

// outcomeOfLanding counts a failed check against the issue. One that passes before review and fails on every landing
// would otherwise send it round for ever.
func outcomeOfLanding(result api.Landing) (attempt.Outcome, string) {
	switch {
	case result.Landed:
		return attempt.Landed, ""
	case result.Error == nil:
		return attempt.CutOff, ""
	case result.Error.Code == fault.CheckFailed:
		return attempt.Failed, result.Error.Message
	case result.Error.Code == fault.MergeConflict:
		return attempt.Overtaken, result.Error.Message
	case result.Error.Code == fault.CheckBroken:
		return attempt.RedBase, result.Error.Message
	default:
		return attempt.Trouble, result.Error.Message
	}
}
