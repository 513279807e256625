package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// MainID is the ID of the main worktree.
const MainID = "."

// Worktree is one checkout of a repository.
type Worktree struct {
	// ID is MainID, or the name of the worktree's directory under worktrees/ in
	// the git directory. It survives `git worktree move`.
	ID           string
	Root, GitDir string
	// Missing reports that the files are not where git last saw them: they were
	// deleted or moved by hand.
	Missing bool
}

// Worktrees lists every worktree, the main one first.
func (r *Repo) Worktrees() ([]Worktree, error) {
	entries, err := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.Git, "cannot list worktrees: %w", err)
	}
	var all []Worktree
	if w, ok := r.Worktree(MainID); ok {
		all = append(all, w)
	}
	for _, entry := range entries {
		if w, ok := r.Worktree(entry.Name()); ok && !isTrial(w) {
			all = append(all, w)
		}
	}
	return all, nil
}

// Worktree finds a worktree by its ID.
func (r *Repo) Worktree(id string) (Worktree, bool) {
	switch {
	case id == "" || id == ".." || id != filepath.Base(id):
		return Worktree{}, false
	case id == MainID && r.Bare:
		return Worktree{}, false
	case id == r.Here.ID: // known even if it was moved by hand
		return r.Here, true
	case id == MainID:
		return Worktree{ID: id, Root: r.MainRoot, GitDir: r.CommonDir, Missing: r.MainRoot == ""}, true
	}
	gitDir := filepath.Join(r.CommonDir, "worktrees", id)
	dotGit, _ := readPath(filepath.Join(gitDir, "gitdir"), "")
	if dotGit == "" {
		return Worktree{}, false
	}
	back, err := readPath(dotGit, "gitdir:")
	leadsBack := err == nil && samePath(back, gitDir)
	return Worktree{ID: id, Root: filepath.Dir(dotGit), GitDir: gitDir, Missing: !leadsBack}, true
}

func requireFiles(w Worktree) error {
	switch {
	case w.Root == "":
		return fault.New(fault.Git, "there is no worktree to look at here")
	case w.Missing:
		return fault.New(fault.Git, "the worktree at %s was moved or deleted", w.Root).
			WithHint("if it was moved, run `git worktree repair` inside it")
	}
	return nil
}

// Contains reports whether path is the worktree's directory or lies inside it.
func (w Worktree) Contains(path string) bool { return within(w.Root, path) }

// Holds reports whether path is among the worktree's files, and not in a git directory there.
func (w Worktree) Holds(path string) bool {
	return w.Root != "" && w.Contains(path) && !within(w.GitDir, path)
}

// Locked reports whether `git worktree lock` protects a worktree, and the reason that was given.
func (w Worktree) Locked() (locked bool, reason string) {
	content, err := os.ReadFile(filepath.Join(w.GitDir, "locked"))
	return err == nil, strings.TrimSpace(string(content))
}

// mainCheckout is the main worktree or, in a bare repository, the caller's.
func (r *Repo) mainCheckout() Worktree {
	if main, ok := r.Worktree(MainID); ok && !main.Missing {
		return main
	}
	return r.Here
}

func (r *Repo) worktreeAt(path string) (Worktree, bool) {
	all, _ := r.Worktrees()
	for _, w := range all {
		if !w.Missing && samePath(w.Root, path) {
			return w, true
		}
	}
	return Worktree{}, false
}
