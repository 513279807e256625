package git

import (
	"context"
	"fmt"
)

// IsAncestor reports whether commit is tip or in its history.
func (r *Repo) IsAncestor(ctx context.Context, commit, tip string) (bool, error) {
	if commit == tip {
		return true, nil
	}
	err := r.shared().run(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	if saidNo(err) {
		return false, nil
	}
	return err == nil, err
}

// ForkPoint is the latest commit that tip shares with any of the others, or ""
// if there is none. Empty others are ignored.
func (r *Repo) ForkPoint(ctx context.Context, tip string, others ...string) (string, error) {
	return r.shared().forkPoint(ctx, tip, others...)
}

func (c command) forkPoint(ctx context.Context, tip string, others ...string) (string, error) {
	others = nonEmpty(others)
	if len(others) == 0 {
		return "", nil
	}
	commit, err := c.line(ctx, append([]string{"merge-base", "--end-of-options", tip}, others...)...)
	if saidNo(err) {
		return "", nil
	}
	return commit, err
}

// AheadBehind counts the commits that only tip has, and that only base has.
func (r *Repo) AheadBehind(ctx context.Context, tip, base string) (ahead, behind int, err error) {
	if tip == base {
		return 0, 0, nil
	}
	counts, err := r.shared().line(ctx, "rev-list", "--left-right", "--count", "--end-of-options", tip+"..."+base, "--")
	if err != nil {
		return 0, 0, err
	}
	_, err = fmt.Sscan(counts, &ahead, &behind)
	return ahead, behind, err
}
