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

// throwaway makes a commit that no ref will name, and so needs no real author.
func (c command) throwaway(ctx context.Context, tree string, parents ...string) (string, error) {
	c = c.with("GIT_AUTHOR_NAME=td", "GIT_AUTHOR_EMAIL=td", "GIT_COMMITTER_NAME=td", "GIT_COMMITTER_EMAIL=td")
	return c.commit(ctx, tree, "scratch", parents)
}

func (c command) commit(ctx context.Context, tree, message string, parents []string, options ...string) (string, error) {
	args := slices.Concat([]string{"commit-tree"}, options)
	for _, parent := range present(parents) {
		args = append(args, "-p", parent)
	}
	return c.reading(message+"\n").line(ctx, append(args, tree)...)
}

// Message is a commit's message, taken apart as git does it.
type Message struct {
	Subject string
	// Body is the text between the subject and the trailers.
	Body string
	// Trailers has one line for each, such as "Signed-off-by: A <a@example.com>".
	Trailers []string
}

// Messages reads the messages of the commits, in the order given.
func (r *Repo) Messages(ctx context.Context, commits []Commit) ([]Message, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	var hashes strings.Builder
	for _, commit := range commits {
		hashes.WriteString(commit.Hash + "\n")
	}
	const format = "--format=%s%x00%b%x00%(trailers)%x00%(trailers:only)%x00%(trailers:only,unfold)%x00"
	const fieldCount = 5
	git := r.shared().inUTF8().reading(hashes.String())
	out, err := git.output(ctx, "rev-list", "--no-walk=unsorted", "--no-commit-header", format, "--stdin")
	if err != nil {
		return nil, err
	}
	var messages []Message
	for fields := range slices.Chunk(strings.Split(out, "\x00"), fieldCount) {
		if len(fields) < fieldCount {
			break // the newline after the last commit
		}
		subject, body, lastParagraph, folded, unfolded := fields[0], fields[1], fields[2], fields[3], fields[4]
		// Git lets other lines, such as "(cherry picked from ...)", stand among
		// trailers. A paragraph that has any stays in the body too.
		if lineCount(lastParagraph) == lineCount(folded) {
			body = strings.TrimSuffix(strings.TrimSpace(body), strings.TrimSpace(lastParagraph))
		}
		messages = append(messages, Message{
			Subject:  strings.TrimSpace(subject),
			Body:     strings.TrimSpace(body),
			Trailers: strings.FieldsFunc(unfolded, func(r rune) bool { return r == '\n' }),
		})
	}
	return messages, nil
}

func lineCount(text string) int { return strings.Count(strings.TrimSpace(text), "\n") + 1 }
