package git

import (
	"context"
	"slices"
	"strings"
)

// CommitTree makes a commit, signed if the user's commits are, and moves no ref.
// It has the author of the commit authorOf, or if that is empty, the user.
func (r *Repo) CommitTree(ctx context.Context, tree, message, authorOf string, parents ...string) (string, error) {
	git := r.shared().inUTF8()
	if authorOf != "" {
		author, err := git.line(ctx, "rev-list", "--max-count=1", "--no-commit-header", "--format=%an%n%ae",
			"--end-of-options", authorOf, "--")
		if err != nil {
			return "", err
		}
		name, email, _ := strings.Cut(author, "\n")
		git = git.with("GIT_AUTHOR_NAME="+name, "GIT_AUTHOR_EMAIL="+email)
	}
	sign, err := git.line(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if sign == "true" {
		return git.commit(ctx, tree, message, parents, "--gpg-sign")
	}
	return git.commit(ctx, tree, message, parents)
}

// inUTF8 reads and writes messages in the encoding of Tandem's own text.
func (c command) inUTF8() command {
	return c.configured("i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8")
}

// throwawayCommit makes a commit that no ref will name, and so needs no real author.
func (c command) throwawayCommit(ctx context.Context, tree string, parents ...string) (string, error) {
	c = c.with("GIT_AUTHOR_NAME=td", "GIT_AUTHOR_EMAIL=td", "GIT_COMMITTER_NAME=td", "GIT_COMMITTER_EMAIL=td")
	return c.commit(ctx, tree, "scratch", parents)
}

func (c command) commit(
	ctx context.Context, tree, message string, parents []string, options ...string,
) (string, error) {
	args := slices.Concat([]string{"commit-tree"}, options)
	for _, parent := range nonEmpty(parents) {
		args = append(args, "-p", parent)
	}
	return c.reading(message+"\n").line(ctx, append(args, tree)...)
}
