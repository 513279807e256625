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

// Place is a typed path or pattern, made relative to the root of the worktree that it is in.
type Place struct {
	// Root is empty for a place outside the project.
	Root string
	// existing is the leading part that is on disk, with its symbolic links followed.
	existing string
	// Rest is what follows that part: a glob, or names that do not exist yet.
	Rest string
	// Directory says that the whole place is a directory on disk.
	Directory bool
}

// File is the place's path from the root, with forward slashes.
func (pl Place) File() string { return path.Join(pl.existing, pl.Rest) }

// Pattern is the place as a pattern. What is on disk is taken literally, so app/[id] is that directory and no glob.
func (pl Place) Pattern() (workspace.Pattern, error) {
	pattern := string(workspace.Literal(pl.existing))
	if pl.Rest != "" || pl.Directory {
		pattern += "/" + pl.Rest
	}
	return workspace.ParsePattern(pattern)
}

// Places finds paths and patterns that were typed in the caller's directory.
func (p *Project) Places(typed []string) []Place {
	roots := p.RootsFrom(p.CurrentWorktree())
	places := make([]Place, len(typed))
	for i, one := range typed {
		places[i] = FindPlace(roots, p.Dir, one)
	}
	return places
}

// FindPlace finds a path or pattern that was typed in the directory dir. roots are those of the project's worktrees.
func FindPlace(roots []string, dir, typed string) Place {
	at := dir
	if filepath.IsAbs(typed) {
		volume := filepath.VolumeName(typed)
		at = volume + string(filepath.Separator)
		typed = typed[len(volume):]
	}

	// Walk down the names for as long as they exist.
	names := strings.Split(filepath.ToSlash(typed), "/")
	isDir := true
	for ; len(names) > 0; names = names[1:] {
		next := filepath.Join(at, names[0])
		info, err := os.Lstat(next)
		if err != nil {
			break
		}
		if info.Mode()&os.ModeSymlink != 0 {
			next = followLink(roots, next)
			info, err = os.Stat(next)
		}
		at = next
		isDir = err == nil && info.IsDir()
	}

	root := innermostRoot(roots, at)
	existing, _ := filepath.Rel(root, at)
	return Place{
		Root:      root,
		existing:  filepath.ToSlash(existing),
		Rest:      strings.Join(names, "/"),
		Directory: isDir && len(names) == 0,
	}
}

// followLink returns the target of a symbolic link. A link that is broken, or that leads
// out of the project, is returned itself, because to git it is a file like any other.
func followLink(roots []string, link string) string {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return link
	}
	leavesProject := innermostRoot(roots, filepath.Dir(link)) != "" && innermostRoot(roots, target) == ""
	if leavesProject {
		return link
	}
	return target
}

// innermostRoot picks the root that holds a path, or "" if none does. Worktrees may lie inside one another.
func innermostRoot(roots []string, abs string) (found string) {
	for _, root := range roots {
		rel, err := filepath.Rel(root, abs)
		if err == nil && filepath.IsLocal(rel) && len(root) > len(found) {
			found = root
		}
	}
	return found
}

// maxPatterns bounds the time that one request keeps other writers waiting.
const maxPatterns = 2000

// Patterns turns what was typed in the caller's directory into patterns, and drops repeats.
func (p *Project) Patterns(typed []string) ([]workspace.Pattern, error) {
	if len(typed) > maxPatterns {
		return nil, fault.New(fault.InvalidInput, "%d patterns were given; the limit is %d", len(typed), maxPatterns).
			WithHint("name their directory, or a glob in quotes")
	}
	var patterns []workspace.Pattern
	seen := map[workspace.Pattern]bool{}
	for i, place := range p.Places(typed) {
		pattern, err := patternOf(typed[i], place)
		if err != nil {
			return nil, err
		}
		if !seen[pattern] {
			seen[pattern] = true
			patterns = append(patterns, pattern)
		}
	}
	return patterns, nil
}

func patternOf(typed string, place Place) (workspace.Pattern, error) {
	switch {
	case typed == "":
		// Its place is the caller's directory, but an unset shell variable must not lock all of that.
		return workspace.ParsePattern("")
	case place.Root == "":
		return "", fault.New(fault.InvalidInput, "%s is outside the project's worktrees", text.Clip(typed, 200))
	default:
		return place.Pattern()
	}
}

// isFile reports whether a pattern names a file that the caller's worktree has.
func (p *Project) isFile(pattern workspace.Pattern) bool {
	name, plain := pattern.Name()
	if !plain {
		return false
	}
	info, err := os.Stat(filepath.Join(p.Root(), name))
	return err == nil && !info.IsDir()
}

// LetterCase says whether the repository takes names that differ only in letter case for one file.
func (p *Project) LetterCase() workspace.Case {
	return workspace.Case(p.Repo != nil && p.Repo.IgnoreCase)
}
