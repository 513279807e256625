package linking

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

func add(l *api.Linked, link todo.Link) {
	if !link.Glob {
		l.Files, l.Count = append(l.Files, link.Path), l.Count+1
	}
}

// Link records files as they are now. It makes the caller an implementer.
func Link(ctx context.Context, p *engine.Project, req api.Link) (api.Linked, error) {
	links, err := linksFor(ctx, p, req.Paths, req.Shallow)
	if err != nil {
		return api.Linked{}, err
	}
	return engine.Write(ctx, p, "link", func(t *engine.Txn) (api.Linked, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return api.Linked{}, err
		}
		linked := api.Linked{Issue: issue.ID, Files: []string{}}
		for i, link := range links {
			if links[i].Role = req.Role; !link.Glob && link.SHA == "" {
				t.Warn("%s does not exist yet", link.Path)
			}
			add(&linked, link)
		}
		return linked, Store(t, &issue, links...)
	})
}

// Store stores links, of which the caller gives the path, the hash and any role.
func Store(t *engine.Txn, issue *todo.Issue, links ...todo.Link) error {
	if err := t.NoteWorkOn(issue); err != nil {
		return err
	}
	if t.Holds(issue) && issue.Status != todo.InReview {
		t.MoveClaimHere(issue)
	}
	t.AddImplementer(issue)
	t.Issues().Put(*issue)
	for _, link := range links {
		old, _ := t.Links().Get(issue.ID, link.Path)
		link.Issue, link.Role = issue.ID, cmp.Or(link.Role, old.Role, todo.RoleImplementation)
		link.At, link.Session, link.Worktree = t.Now, t.Me.ID, t.Me.Worktree
		t.Links().Put(link)
	}
	return nil
}

// Unlink removes the links that paths name or cover.
func Unlink(ctx context.Context, p *engine.Project, ref string, paths []string) (api.Linked, error) {
	patterns, err := p.Patterns(paths)
	if err != nil {
		return api.Linked{}, err
	}
	return engine.Write(ctx, p, "unlink", func(t *engine.Txn) (api.Linked, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return api.Linked{}, err
		}
		unlinked := api.Linked{Issue: issue.ID, Files: []string{}}
		for _, link := range t.Links().Of(issue.ID) {
			if slices.ContainsFunc(patterns, func(pattern workspace.Pattern) bool {
				return string(pattern) == link.Path || pattern.Covers(link.Path, p.LetterCase())
			}) {
				t.Links().Delete(link)
				add(&unlinked, link)
			}
		}
		for _, file := range unlinked.Files {
			for _, glob := range finding.GlobsOver(t, journal.Subject{Path: file, Exists: true}) {
				if glob.Issue == issue.ID {
					t.Warn("%s is still linked through %s", file, glob.Path)
				}
			}
		}
		return unlinked, nil
	})
}

// Of returns an issue's files, as they are in the worktree where its code is.
func Of(ctx context.Context, p *engine.Project, q api.FileQuery) ([]api.File, error) {
	var where session.Worktree
	var dirty []string
	var id todo.ID
	links, err := engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Link, error) {
		issue, err := t.FindIssueOrFocus(q.Issue)
		if err != nil {
			return nil, err
		}
		links := t.Links().Of(issue.ID)
		if id, where = issue.ID, codeOf(t, &issue, links); q.Unlinked {
			at, err := t.Snapshot(where)
			dirty = at.Dirty
			return links, err
		}
		return links, nil
	})
	if err != nil {
		return nil, err
	}
	files, err := inspect(ctx, p, where, links)
	for _, path := range dirty {
		if !slices.ContainsFunc(files, func(file api.File) bool { return file.Path == path }) {
			files = append(files, api.File{Link: todo.Link{Issue: id, Path: path}, Status: api.FileUnlinked})
		}
	}
	for i, file := range files {
		files[i].ID = string(id) + "/" + file.Path
	}
	return lists.NonNil(slices.DeleteFunc(files, func(file api.File) bool { return q.Changed && file.Status == api.FileUnchanged })), err
}

// codeOf is the worktree that best shows an issue's work.
func codeOf(t *engine.Txn, issue *todo.Issue, links []todo.Link) session.Worktree {
	places := []session.Worktree{issue.Workspace, issue.Claim.Worktree, issue.Submission.Worktree}
	if len(links) > 0 {
		places = append(places, slices.MaxFunc(links, func(a, b todo.Link) int { return a.At.Compare(b.At) }).Worktree)
	}
	for _, place := range places {
		if t.Project.RootOf(place) != "" {
			return place
		}
	}
	return t.Me.Worktree
}

func inspect(ctx context.Context, p *engine.Project, in session.Worktree, links []todo.Link) ([]api.File, error) {
	root := p.RootOf(in)
	if root == "" && len(links) > 0 {
		return nil, fault.New(fault.NotFound, "the issue's worktree is gone, and there is none here").WithHint("ask from a worktree")
	}
	var files []api.File
	var globs []workspace.Pattern
	linked := map[string]todo.Link{}
	for _, link := range links {
		if linked[link.Path] = link; link.Glob {
			globs = append(globs, workspace.Pattern(link.Path))
		} else {
			files = append(files, api.File{Link: link, Status: fileStatus(link.SHA, ContentHash(root, link.Path))})
		}
	}
	matches, err := filesMatching(ctx, p, in, globs)
	for _, path := range matches {
		if _, known := linked[path]; !known {
			link := linked[string(globs[slices.IndexFunc(globs, func(g workspace.Pattern) bool { return g.Covers(path, p.LetterCase()) })])]
			link.Path, link.Glob = path, false
			files = append(files, api.File{Link: link, Status: api.FileNew})
		}
	}
	slices.SortFunc(files, func(a, b api.File) int { return cmp.Compare(a.Path, b.Path) })
	return files, err
}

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
