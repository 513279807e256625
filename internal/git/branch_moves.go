package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// MovesByOthers lists, oldest first, the moves of a branch since it was at a commit, but for td's own landings.
// Each reads like "1a2b3c4 (commit: Fix a typo)". A branch with no reflog has none.
func (r *Repo) MovesByOthers(ctx context.Context, branch, since string) ([]string, error) {
	tip, err := r.BranchTip(ctx, branch)
	if err != nil || tip == since || tip == "" {
		return nil, err
	}
	reflog, err := r.shared().output(ctx,
		"log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", branchPrefix+branch, "--")
	var moves []string
	for line := range strings.Lines(reflog) {
		commit, how, _ := strings.Cut(strings.TrimSpace(line), " ")
		if commit == since {
			break
		}
		if how != "td land" {
			moves = append(moves, strings.TrimSuffix(fmt.Sprintf("%.7s (%s)", commit, how), " ()"))
		}
	}
	slices.Reverse(moves)
	return moves, err
}
