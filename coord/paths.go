package coord

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/workspace"
)

// place is a typed path or pattern, as the root of its worktree sees it.
type place struct {
	// root is empty for a place outside the project.
	root string
	// existing is the part that is on disk, its links followed; rest is what comes after.
	existing, rest string
	directory      bool
}

func (pl place) file() string { return path.Join(pl.existing, pl.rest) }

// places finds paths and patterns that were typed in the caller's directory.
func (p *Project) places(typed []string) []place {
	roots := p.rootsFrom(p.here())
	places := make([]place, len(typed))
	for i, one := range typed {
		places[i] = findPlace(roots, p.dir, one)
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

func findPlace(roots []string, at, typed string) place {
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
	return place{root, filepath.ToSlash(existing), strings.Join(names, "/"), directory && len(names) == 0}
}

// pattern takes what is on disk literally, so app/[id] is that directory and no glob.
func (pl place) pattern() (workspace.Pattern, error) {
	pattern := string(workspace.Literal(pl.existing))
	if pl.rest != "" || pl.directory {
		pattern += "/" + pl.rest
	}
	return workspace.ParsePattern(pattern)
}

// maxPatterns bounds the time that one request keeps other writers waiting.
const maxPatterns = 2000

// patterns reads what was typed in the caller's directory, dropping repeats.
func (p *Project) patterns(typed []string) ([]workspace.Pattern, error) {
	if len(typed) > maxPatterns {
		return nil, fault.New(fault.InvalidInput, "%d patterns were given; the limit is %d", len(typed), maxPatterns).
			WithHint("name their directory, or a glob in quotes")
	}
	var patterns []workspace.Pattern
	seen := map[workspace.Pattern]bool{}
	for i, pl := range p.places(typed) {
		pattern, err := pl.pattern()
		switch {
		case typed[i] == "":
			_, err = workspace.ParsePattern("")
		case pl.root == "":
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
	info, err := os.Stat(filepath.Join(p.root(p.here()), name))
	return err == nil && !info.IsDir()
}

func (p *Project) letters() workspace.Case { return workspace.Case(p.repo != nil && p.repo.IgnoreCase) }
