package journaling

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/query/mention"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Why returns the decisions, rejections and constraints that concern a file or a directory. The path is absolute, or
// relative to the caller's directory, or the end of a path that entries name. A limit of 0 means no limit.
func Why(ctx context.Context, p *engine.Project, path string, limit int) (api.Reasons, error) {
	subject, err := parseSubject(p, path)
	if err != nil {
		return api.Reasons{}, err
	}
	reasonsIn := func(pack journal.Pack) []journal.Reason { return pack.Why(subject) }
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Reasons, error) {
		ids := Concerning(t, subject)
		indexed := mention.SubjectProbes(subject) != nil
		if !indexed {
			ids = lists.Distinct(append(ids, searchForSubject(t, subject)...))
		}
		return collectReasons(t, t.LoadIssues(ids), limit, reasonsIn), nil
	})
}

// Concerning lists the issues that name the subject or are linked to it, as far as the index knows.
func Concerning(t *engine.Txn, subject journal.Subject) []todo.ID {
	ids := finding.Naming(t, mention.SubjectProbes(subject), subject.Path)
	for _, link := range finding.GlobsOver(t, subject) {
		ids = append(ids, link.Issue)
	}
	return lists.Distinct(ids)
}

// searchForSubject looks through all texts and links. It is the slow way, for a subject that the index has no key
// for, such as a directory.
func searchForSubject(t *engine.Txn, subject journal.Subject) []todo.ID {
	ids := t.IssuesWithText(text.Fold(subject.Path), func(store.Text) bool { return true })
	if !subject.Dir {
		return ids
	}
	for _, link := range t.Links().All() {
		if strings.HasPrefix(link.Path, subject.Path+"/") {
			ids = append(ids, link.Issue)
		}
	}
	return ids
}

// parseSubject turns the path that a user typed into the path that entries use, from the top of the worktree.
func parseSubject(p *engine.Project, typed string) (journal.Subject, error) {
	typed = withoutLineNumber(typed)
	if strings.TrimSpace(typed) == "" {
		return journal.Subject{}, fault.New(fault.InvalidInput, "the path is empty")
	}
	root := p.TopDir()
	cleaned := filepath.Clean(typed)
	// Only the directory is resolved. If the file is a symbolic link, entries name the link and not its target.
	dir := engine.FindPlace([]string{root}, p.Dir, filepath.Dir(cleaned))
	fromRoot := filepath.Join(dir.File(), filepath.Base(cleaned))
	if dir.Root == "" || !filepath.IsLocal(fromRoot) || fromRoot == "." {
		return journal.Subject{}, fault.New(fault.InvalidInput, "%s is not a path under %s", typed, root).
			WithHint("name a file or a directory of this worktree")
	}
	if info, err := os.Stat(filepath.Join(root, fromRoot)); err == nil {
		return journal.Subject{Path: filepath.ToSlash(fromRoot), Exists: true, Dir: info.IsDir()}, nil
	}
	// There is no such file, so a relative path is kept as typed: it may be the end of a longer one.
	path := fromRoot
	if filepath.IsLocal(typed) {
		path = cleaned
	}
	return journal.Subject{Path: filepath.ToSlash(path), Dir: strings.HasSuffix(typed, "/")}, nil
}

// withoutLineNumber turns "main.go:12", as a compiler prints it, into "main.go".
func withoutLineNumber(typed string) string {
	files := journal.Extract(typed).Files
	if len(files) == 1 && strings.HasPrefix(typed, files[0]+":") {
		return files[0]
	}
	return typed
}
