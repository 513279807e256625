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
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Land lands approved issues together, and removes their workspaces. One that another run has landed meanwhile is
// left out of the result. output receives what land.check prints.
func (r *Run) Land(ctx context.Context, ids []todo.ID, output io.Writer) ([]api.Landing, error) {
	var refs []string
	for _, id := range ids {
		refs = append(refs, string(id))
	}
	results, err := landings.LandBatch(ctx, r.p, api.LandRequest{Remove: true, Output: output}, refs...)
	results = slices.DeleteFunc(results, func(result api.Landing) bool { return result.Repeated })
	for _, result := range results {
		if result.Error != nil && result.Error.Code == fault.CheckFailed {
			err = errors.Join(err, r.countFailure(context.WithoutCancel(ctx), result))
		}
	}
	return results, err
}

// countFailure counts a check that failed on landing against its issue. A check that passes before review and fails
// on every landing would otherwise send the issue round for ever.
func (r *Run) countFailure(ctx context.Context, result api.Landing) error {
	_, err := engine.Write(ctx, r.p, "run", func(t *engine.Txn) (struct{}, error) {
		t.Attempts().Put(attempt.Attempt{
			Issue: result.ID, Number: len(t.Attempts().Of(result.ID)) + 1, Role: attempt.Land, Stage: attempt.Landing,
			Run: r.record, Commit: result.Commit, StartedAt: t.Now, EndedAt: t.Now,
			Outcome: attempt.Failed, Reason: text.Clip(result.Error.Message, longestReason),
		})
		return struct{}{}, nil
	})
	return err
}
