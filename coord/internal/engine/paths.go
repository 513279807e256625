package engine

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/workspace"
)

// Place is a typed path or pattern, as the root of its worktree sees it.
type Place struct {
	// Root is empty for a place outside the project.
	Root string
	// existing is the part that is on disk, its links followed; rest is what comes after.
	existing, Rest string
	Directory      bool
}

func (pl Place) File() string { return path.Join(pl.existing, pl.Rest) }

// Places finds paths and patterns that were typed in the caller's directory.
func (p *Project) Places(typed []string) []Place {
	roots := p.RootsFrom(p.CurrentWorktree())
	places := make([]Place, len(typed))
	for i, one := range typed {
		places[i] = FindPlace(roots, p.Dir, one)
	}
	return places
}

// innermost picks the root that holds a path. Worktrees may lie inside one another.
func innermost(roots []string, abs string) (found string) {
	for _, root := range roots {
		if rel, err := filepath.Rel(root, abs); err == nil && filepath.IsLocal(rel) && len(root) > len(found) {
			found = root
		}
	}
	return found
}

func FindPlace(roots []string, at, typed string) Place {
	if volume := filepath.VolumeName(typed); filepath.IsAbs(typed) {
		at, typed = volume+string(filepath.Separator), typed[len(volume):]
	}
	names, directory := strings.Split(filepath.ToSlash(typed), "/"), true
	for ; len(names) > 0; names = names[1:] {
		next := filepath.Join(at, names[0])
		info, err := os.Lstat(next)
		if err != nil {
			break
		}
		if info.Mode()&os.ModeSymlink != 0 {
			// A link that leads out of the project is, to git, a file like any other.
			if target, err := filepath.EvalSymlinks(next); err == nil && (innermost(roots, target) != "" || innermost(roots, at) == "") {
				next = target
			}
			info, err = os.Stat(next)
		}
		at, directory = next, err == nil && info.IsDir()
	}
	root := innermost(roots, at)
	existing, _ := filepath.Rel(root, at)
	return Place{root, filepath.ToSlash(existing), strings.Join(names, "/"), directory && len(names) == 0}
}

// Pattern takes what is on disk literally, so app/[id] is that directory and no glob.
func (pl Place) Pattern() (workspace.Pattern, error) {
	pattern := string(workspace.Literal(pl.existing))
	if pl.Rest != "" || pl.Directory {
		pattern += "/" + pl.Rest
	}
	return workspace.ParsePattern(pattern)
}

// maxPatterns bounds the time that one request keeps other writers waiting.
const maxPatterns = 2000

// Patterns reads what was typed in the caller's directory, dropping repeats.
func (p *Project) Patterns(typed []string) ([]workspace.Pattern, error) {
	if len(typed) > maxPatterns {
		return nil, fault.New(fault.InvalidInput, "%d patterns were given; the limit is %d", len(typed), maxPatterns).
			WithHint("name their directory, or a glob in quotes")
	}
	var patterns []workspace.Pattern
	seen := map[workspace.Pattern]bool{}
	for i, pl := range p.Places(typed) {
		pattern, err := pl.Pattern()
		switch {
		case typed[i] == "":
			_, err = workspace.ParsePattern("")
		case pl.Root == "":
			err = fault.New(fault.InvalidInput, "%s is outside the project's worktrees", text.Clip(typed[i], 200))
		}
		if err != nil {
			return nil, err
		}
		if !seen[pattern] {
			patterns, seen[pattern] = append(patterns, pattern), true
		}
	}
	return patterns, nil
}

// isFile reports whether a pattern names a file that the caller's worktree has.
func (p *Project) isFile(pattern workspace.Pattern) bool {
	name, plain := pattern.Name()
	if !plain {
		return false
	}
	info, err := os.Stat(filepath.Join(p.RootOf(p.CurrentWorktree()), name))
	return err == nil && !info.IsDir()
}

func (p *Project) LetterCase() workspace.Case {
	return workspace.Case(p.Repo != nil && p.Repo.IgnoreCase)
}
