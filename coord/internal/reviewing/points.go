package reviewing

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Comment makes a point on a line. That is a comment which starts with the place, so it shows wherever comments do.
func Comment(ctx context.Context, p *engine.Project, req api.LineComment) (journal.Entry, error) {
	typed, line, err := parsePlace(req.At)
	if err != nil {
		return journal.Entry{}, err
	}
	if strings.TrimSpace(req.Text) == "" {
		return journal.Entry{}, fault.New(fault.InvalidInput, "the text is empty")
	}
	paths, err := readings(p, typed)
	if err != nil {
		return journal.Entry{}, err
	}
	if req.FromRoot {
		paths = paths[len(paths)-1:]
	}
	return engine.Write(ctx, p, "log", func(t *engine.Txn) (journal.Entry, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		if err := requireSubmittedCommit(&issue, api.Verdict{Commit: req.Commit}); err != nil {
			return journal.Entry{}, err
		}
		file, err := findSubmittedFile(t, &issue, paths, line)
		if err != nil {
			return journal.Entry{}, err
		}
		point := review.Point{Path: file, Line: line, Text: req.Text}
		entry := journal.Entry{Issue: issue.ID, Type: journal.Comment, Text: point.String()}
		// What the implementer says of its own line is no request for a change, so a rejection does not carry it back.
		if !t.Holds(&issue) {
			entry.Git.Commit = issue.Submission.Commit
		}
		return t.RecordEntry(entry), nil
	})
}

func parsePlace(at string) (file string, line int, err error) {
	colon := strings.LastIndexByte(at, ':')
	line, err = strconv.Atoi(strings.TrimSpace(at[colon+1:]))
	if colon < 1 || err != nil || line < 1 || strings.ContainsAny(at, "\n\x00") {
		return "", 0, fault.New(fault.InvalidInput, "%q does not name a line", text.Clip(at, 80)).
			WithHint("give PATH:LINE, counting from 1, as in src/env.go:21")
	}
	return at[:colon], line, nil
}

// readings lists the paths from the root that a typed one may mean: it may be from the caller's directory, as for git,
// or from the root, as a diff prints it.
func readings(p *engine.Project, typed string) ([]string, error) {
	var paths []string
	if place := p.Places([]string{typed})[0]; place.Root != "" {
		paths = append(paths, place.File())
	}
	paths = append(paths, path.Clean(filepath.ToSlash(typed)))
	paths = slices.DeleteFunc(lists.Distinct(paths), func(file string) bool { return !filepath.IsLocal(file) })
	if len(paths) == 0 {
		return nil, fault.New(fault.InvalidInput, "%s is outside the project", text.Clip(typed, 200))
	}
	return paths, nil
}

// findSubmittedFile picks the first of some paths that the submission has, or deletes. While an issue is being worked
// on, its files may be newer than any commit, so the first is taken on trust.
func findSubmittedFile(t *engine.Txn, issue *todo.Issue, paths []string, line int) (string, error) {
	submitted := issue.Submission
	if !hasCommit(t, issue) || issue.Status != todo.InReview {
		return paths[0], nil
	}
	for _, commit := range lists.Distinct([]string{submitted.Commit, submitted.Since}) {
		for _, file := range paths {
			lines, err := engine.Fact(t, fmt.Sprintln("lines", commit, file), func(ctx context.Context) (int, error) {
				return t.Project.Repo.CountLines(ctx, commit, file)
			})
			if err != nil {
				return "", err
			}
			if lines < 0 {
				continue
			}
			if line > max(lines, 1) {
				t.Warn("%s has only %s at %.7s", file, text.Count(lines, "line"), commit)
			}
			return file, nil
		}
	}
	return "", fault.New(fault.NotFound, "the submission of %s has no file %s", issue.ID, text.Clip(paths[0], 200)).
		WithHint("list its files with: td diff %s --stat", issue.ID)
}
