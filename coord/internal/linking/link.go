package linking

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Link ties files to an issue, with their contents' hashes as they are now. It makes the caller an implementer.
func Link(ctx context.Context, p *engine.Project, req api.Link) (api.Linked, error) {
	links, err := linksFor(ctx, p, req.Paths, req.Shallow)
	if err != nil {
		return api.Linked{}, err
	}
	for i := range links {
		links[i].Role = req.Role
	}
	return engine.Write(ctx, p, "link", func(t *engine.Txn) (api.Linked, error) {
		issue, err := t.FindIssueOrFocus(req.Issue)
		if err != nil {
			return api.Linked{}, err
		}
		for _, link := range links {
			if !link.Glob && link.SHA == "" {
				t.Warn("%s does not exist yet", link.Path)
			}
		}
		if err := Store(t, &issue, links...); err != nil {
			return api.Linked{}, err
		}
		return report(issue.ID, links), nil
	})
}

// Store ties files to an issue, as the caller's work. Each link needs only its path, its hash and any role.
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
		link.Issue = issue.ID
		link.Role = cmp.Or(link.Role, old.Role, todo.RoleImplementation)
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
		var removed []todo.Link
		for _, link := range t.Links().Of(issue.ID) {
			named := slices.Contains(patterns, workspace.Pattern(link.Path))
			if named || indexCovering(patterns, link.Path, p.LetterCase()) >= 0 {
				t.Links().Delete(link)
				removed = append(removed, link)
			}
		}
		unlinked := report(issue.ID, removed)
		for _, file := range unlinked.Files {
			warnIfStillLinked(t, issue.ID, file)
		}
		return unlinked, nil
	})
}

// warnIfStillLinked warns of each of an issue's globs that covers a file.
func warnIfStillLinked(t *engine.Txn, issue todo.ID, file string) {
	for _, glob := range finding.GlobsOver(t, journal.Subject{Path: file, Exists: true}) {
		if glob.Issue == issue {
			t.Warn("%s is still linked through %s", file, glob.Path)
		}
	}
}

// report lists the files among links, and leaves out the globs.
func report(issue todo.ID, links []todo.Link) api.Linked {
	files := []string{}
	for _, link := range links {
		if !link.Glob {
			files = append(files, link.Path)
		}
	}
	return api.Linked{Issue: issue, Files: files, Count: len(files)}
}
