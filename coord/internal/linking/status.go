package linking

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// issueFiles is what the store and git say of an issue's files.
type issueFiles struct {
	issue    todo.ID
	links    []todo.Link
	worktree session.Worktree
	// dirty are the worktree's uncommitted files, if the query asked for those that are not linked.
	dirty []string
}

// Of returns an issue's files, as they are in the worktree where its code is.
func Of(ctx context.Context, p *engine.Project, q api.FileQuery) ([]api.File, error) {
	found, err := engine.Read(ctx, p, func(t *engine.Txn) (issueFiles, error) { return readIssueFiles(t, q) })
	if err != nil {
		return nil, err
	}
	files, err := compareWithDisk(ctx, p, found.worktree, found.links)
	if err != nil {
		return nil, err
	}
	for _, name := range found.dirty {
		if !slices.ContainsFunc(files, func(file api.File) bool { return file.Path == name }) {
			files = append(files, api.File{Link: todo.Link{Issue: found.issue, Path: name}, Status: api.FileUnlinked})
		}
	}
	for i, file := range files {
		files[i].ID = string(found.issue) + "/" + file.Path
	}
	if q.Changed {
		files = slices.DeleteFunc(files, func(file api.File) bool { return file.Status == api.FileUnchanged })
	}
	return lists.NonNil(files), nil
}

func readIssueFiles(t *engine.Txn, q api.FileQuery) (issueFiles, error) {
	issue, err := t.FindIssueOrFocus(q.Issue)
	if err != nil {
		return issueFiles{}, err
	}
	links := t.Links().Of(issue.ID)
	found := issueFiles{issue: issue.ID, links: links, worktree: worktreeWithCode(t, &issue, links)}
	if !q.Unlinked {
		return found, nil
	}
	at, err := t.Snapshot(found.worktree)
	found.dirty = at.Dirty
	return found, err
}

// worktreeWithCode is the first that still exists of the worktrees that an issue's work was in, or else the caller's.
func worktreeWithCode(t *engine.Txn, issue *todo.Issue, links []todo.Link) session.Worktree {
	worktrees := []session.Worktree{issue.Workspace, issue.Claim.Worktree, issue.Submission.Worktree}
	if len(links) > 0 {
		latest := slices.MaxFunc(links, func(a, b todo.Link) int { return a.At.Compare(b.At) })
		worktrees = append(worktrees, latest.Worktree)
	}
	for _, worktree := range worktrees {
		if t.Project.RootOf(worktree) != "" {
			return worktree
		}
	}
	return t.Me.Worktree
}

// compareWithDisk says what has become of each linked file, and adds the files that have appeared under a linked glob.
func compareWithDisk(
	ctx context.Context, p *engine.Project, in session.Worktree, links []todo.Link,
) ([]api.File, error) {
	root := p.RootOf(in)
	if root == "" && len(links) > 0 {
		return nil, fault.New(fault.NotFound, "the issue's worktree is gone, and there is none here").
			WithHint("ask from a worktree")
	}
	var files []api.File
	var globs []workspace.Pattern
	byPath := map[string]todo.Link{}
	for _, link := range links {
		byPath[link.Path] = link
		if link.Glob {
			globs = append(globs, workspace.Pattern(link.Path))
		} else {
			files = append(files, api.File{Link: link, Status: fileStatus(link.SHA, ContentHash(root, link.Path))})
		}
	}

	matches, err := filesMatching(ctx, p, in, globs)
	if err != nil {
		return nil, err
	}
	for _, name := range matches {
		if _, linked := byPath[name]; linked {
			continue
		}
		// A new file has the role and the author of the glob that covers it.
		glob := globs[indexCovering(globs, name, p.LetterCase())]
		link := byPath[string(glob)]
		link.Path, link.Glob = name, false
		files = append(files, api.File{Link: link, Status: api.FileNew})
	}
	slices.SortFunc(files, func(a, b api.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, nil
}

// fileStatus compares a file's hash when it was linked with its hash now. A missing file's hash is empty.
func fileStatus(then, now string) api.FileStatus {
	switch {
	case then == now:
		return api.FileUnchanged
	case then == "":
		return api.FileNew
	case now == "":
		return api.FileDeleted
	default:
		return api.FileModified
	}
}
