package git

import (
	"context"
	"fmt"
	"strings"
)

// keptPrefix is where the refs are that save commits from git gc. Git does not
// show them among the branches or tags, and does not push them.
const keptPrefix = "refs/tandem/"

// Keep makes a ref to a commit, in a group such as "submitted/td-a1b2c3".
func (r *Repo) Keep(ctx context.Context, group, commit string) error {
	return r.shared().run(ctx, "update-ref", keptPrefix+group+"/"+commit, commit)
}

// StopKeeping deletes the refs that Keep made, if they exist.
func (r *Repo) StopKeeping(ctx context.Context, group string, commits []string) error {
	var commands strings.Builder
	for _, commit := range sortedSet(nonEmpty(commits)) {
		fmt.Fprintf(&commands, "delete %s%s/%s\n", keptPrefix, group, commit)
	}
	return r.shared().reading(commands.String()).run(ctx, "update-ref", "--stdin")
}
