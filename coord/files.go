package coord

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Files ties files to issues, and tells what has become of them.
type Files struct{ p *Project }

// Files returns the handle.
func (p *Project) Files() Files { return Files{p} }

// Link is a request to tie files to an issue.
type Link struct {
	Issue string
	// Paths are files, directories or globs, from the caller's directory. A file
	// need not exist yet.
	Paths []string
	// Role defaults to implementation.
	Role todo.Role
	// Shallow leaves out the subdirectories of a directory.
	Shallow bool
}

// Linked is the files that were linked to an issue, or unlinked from it.
type Linked struct {
	Issue todo.ID  `json:"issue"`
	Count int      `json:"count"`
	Files []string `json:"files"`
}

func (l *Linked) add(link todo.Link) {
	if !link.Glob {
		l.Files, l.Count = append(l.Files, link.Path), l.Count+1
	}
}

// Link records files as they are now. It makes the caller an implementer.
func (f Files) Link(ctx context.Context, req Link) (Linked, error) {
	links, err := f.p.linksFor(ctx, req.Paths, req.Shallow)
	if err != nil {
		return Linked{}, err
	}
	return write(ctx, f.p, "link", func(t *txn) (Linked, error) {
		issue, err := t.issueOrFocus(req.Issue)
		if err != nil {
			return Linked{}, err
		}
		linked := Linked{Issue: issue.ID, Files: []string{}}
		for i, link := range links {
			if links[i].Role = req.Role; !link.Glob && link.SHA == "" {
				t.warn("%s does not exist yet", link.Path)
			}
			linked.add(link)
		}
		return linked, t.link(&issue, links...)
	})
}

// link stores links, of which the caller gives the path, the hash and any role.
func (t *txn) link(issue *todo.Issue, links ...todo.Link) error {
	if err := t.carryOn(issue); err != nil {
		return err
	}
	if t.holds(issue) && issue.Status != todo.InReview {
		t.follow(issue)
	}
	t.implement(issue)
	t.Issues().Put(*issue)
	for _, link := range links {
		old, _ := t.Links().Get(issue.ID, link.Path)
		link.Issue, link.Role = issue.ID, cmp.Or(link.Role, old.Role, todo.RoleImplementation)
		link.At, link.Session, link.Worktree = t.now, t.me.ID, t.me.Worktree
		t.Links().Put(link)
	}
	return nil
}

// Unlink removes the links that paths name or cover.
func (f Files) Unlink(ctx context.Context, ref string, paths []string) (Linked, error) {
	patterns, err := f.p.patterns(paths)
	if err != nil {
		return Linked{}, err
	}
	return write(ctx, f.p, "unlink", func(t *txn) (Linked, error) {
		issue, err := t.issueOrFocus(ref)
		if err != nil {
			return Linked{}, err
		}
		unlinked := Linked{Issue: issue.ID, Files: []string{}}
		for _, link := range t.Links().Of(issue.ID) {
			if slices.ContainsFunc(patterns, func(pattern workspace.Pattern) bool {
				return string(pattern) == link.Path || pattern.Covers(link.Path, f.p.letters())
			}) {
				t.Links().Delete(link)
				unlinked.add(link)
			}
		}
		for _, file := range unlinked.Files {
			for _, glob := range t.globsOver(journal.Subject{Path: file, Exists: true}) {
				if glob.Issue == issue.ID {
					t.warn("%s is still linked through %s", file, glob.Path)
				}
			}
		}
		return unlinked, nil
	})
}

// FileStatus is what has become of a file since it was linked.
type FileStatus string

// The statuses. A file is new if it did not exist when its path or glob was linked.
const (
	FileUnchanged FileStatus = "unchanged"
	FileModified  FileStatus = "modified"
	FileDeleted   FileStatus = "deleted"
	FileNew       FileStatus = "new"
	// FileUnlinked has uncommitted changes, and is not linked to the issue.
	FileUnlinked FileStatus = "unlinked"
)

// File is a linked file and its status.
type File struct {
	ID string `json:"id"`
	todo.Link
	Status FileStatus `json:"status"`
}

// FileQuery asks for an issue's files.
type FileQuery struct {
	Issue string
	// Changed leaves out the unchanged; Unlinked adds the dirty files that are not linked.
	Changed, Unlinked bool
}

// Of returns an issue's files, as they are in the worktree where its code is.
func (f Files) Of(ctx context.Context, q FileQuery) ([]File, error) {
	var where session.Worktree
	var dirty []string
	var id todo.ID
	links, err := read(ctx, f.p, func(t *txn) ([]todo.Link, error) {
		issue, err := t.issueOrFocus(q.Issue)
		if err != nil {
			return nil, err
		}
		links := t.Links().Of(issue.ID)
		if id, where = issue.ID, t.codeOf(&issue, links); q.Unlinked {
			at, err := t.snapshot(where)
			dirty = at.Dirty
			return links, err
		}
		return links, nil
	})
	if err != nil {
		return nil, err
	}
	files, err := f.p.inspect(ctx, where, links)
	for _, path := range dirty {
		if !slices.ContainsFunc(files, func(file File) bool { return file.Path == path }) {
			files = append(files, File{Link: todo.Link{Issue: id, Path: path}, Status: FileUnlinked})
		}
	}
	for i, file := range files {
		files[i].ID = string(id) + "/" + file.Path
	}
	return listOf(slices.DeleteFunc(files, func(file File) bool { return q.Changed && file.Status == FileUnchanged })), err
}

// codeOf is the worktree that best shows an issue's work.
func (t *txn) codeOf(issue *todo.Issue, links []todo.Link) session.Worktree {
	places := []session.Worktree{issue.Workspace, issue.Claim.Worktree, issue.Submission.Worktree}
	if len(links) > 0 {
		places = append(places, slices.MaxFunc(links, func(a, b todo.Link) int { return a.At.Compare(b.At) }).Worktree)
	}
	for _, place := range places {
		if t.p.root(place) != "" {
			return place
		}
	}
	return t.me.Worktree
}

func (p *Project) inspect(ctx context.Context, in session.Worktree, links []todo.Link) ([]File, error) {
	root := p.root(in)
	if root == "" && len(links) > 0 {
		return nil, fault.New(fault.NotFound, "the issue's worktree is gone, and there is none here").WithHint("ask from a worktree")
	}
	var files []File
	var globs []workspace.Pattern
	linked := map[string]todo.Link{}
	for _, link := range links {
		if linked[link.Path] = link; link.Glob {
			globs = append(globs, workspace.Pattern(link.Path))
		} else {
			files = append(files, File{Link: link, Status: fileStatus(link.SHA, contentHash(root, link.Path))})
		}
	}
	matches, err := p.filesMatching(ctx, in, globs)
	for _, path := range matches {
		if _, known := linked[path]; !known {
			link := linked[string(globs[slices.IndexFunc(globs, func(g workspace.Pattern) bool { return g.Covers(path, p.letters()) })])]
			link.Path, link.Glob = path, false
			files = append(files, File{Link: link, Status: FileNew})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return files, err
}

func fileStatus(then, now string) FileStatus {
	switch {
	case then == now:
		return FileUnchanged
	case then == "":
		return FileNew
	case now == "":
		return FileDeleted
	default:
		return FileModified
	}
}
