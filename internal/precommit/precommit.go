// Package precommit adds the lock check to git's pre-commit hook, beside whatever
// the user has there, and takes it out again leaving the same bytes as before.
package precommit

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/atomicfile"
	"github.com/tandem/tandem/internal/fault"
)

const (
	begin = "# >>> tandem: refuse commits to files that another session has locked >>>"
	end   = "# <<< tandem <<<"
	// Asking for help first lets commits through if td is gone or is another program.
	block = begin + "\nif td guard --help >/dev/null 2>&1; then td guard --staged || exit 1; fi\n" + end + "\n"

	// keptSuffix renames a hook that the block cannot be written into.
	keptSuffix = ".before-tandem"
	created    = "#!/bin/sh\n# Created by td guard --install.\n"
	wrapper    = created + `if [ -x "$0` + keptSuffix + `" ]; then exec "$0` + keptSuffix + `" "$@"; fi` + "\n"
)

// Hook is the pre-commit script that is the user's to edit.
type Hook struct {
	Path string
	// sourced marks husky's scripts, which it hands to sh whatever their mode.
	sourced bool
}

// In finds the hook, given the directory that git runs hooks from.
func In(hooksDir string) Hook {
	// husky 9 generates .husky/_ anew at every install; it runs the scripts one level up.
	if _, err := os.Stat(filepath.Join(hooksDir, "h")); filepath.Base(hooksDir) == "_" &&
		(err == nil || filepath.Base(filepath.Dir(hooksDir)) == ".husky") {
		return Hook{Path: filepath.Join(filepath.Dir(hooksDir), "pre-commit"), sourced: true}
	}
	return Hook{Path: filepath.Join(hooksDir, "pre-commit")}
}

// installed reports whether the hook has the lock check.
func (h Hook) installed() bool {
	script, err := os.ReadFile(h.Path)
	return err == nil && strings.Contains(string(script), begin)
}

// Install adds the check, ahead of the user's commands because those may end in
// exit or exec. It reports false if the check was there already.
func (h Hook) Install() (changed bool, err error) {
	if h.installed() {
		return false, nil
	}
	if err := h.install(); err != nil {
		return false, fault.New(fault.Failed, "cannot add to the pre-commit hook: %w", err).
			WithHint("add this line to your pre-commit hook yourself: td guard --staged")
	}
	return true, nil
}

func (h Hook) install() error {
	info, err := os.Lstat(h.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Write(h.Path, withBlock(created), 0o755)
	}
	if err != nil {
		return err
	}
	// A link's target is not ours to edit, and a hook that is switched off must stay so.
	if info.Mode().IsRegular() && (h.sourced || info.Mode()&0o100 != 0) {
		script, err := os.ReadFile(h.Path)
		if err != nil {
			return err
		}
		if isShell(string(script)) {
			return atomicfile.Write(h.Path, withBlock(string(script)), info.Mode())
		}
	}
	return h.wrap()
}

func (h Hook) wrap() error {
	kept := h.Path + keptSuffix
	if _, err := os.Lstat(kept); err == nil {
		return &fs.PathError{Op: "keep it as", Path: kept, Err: fs.ErrExist}
	}
	if err := os.Rename(h.Path, kept); err != nil {
		return err
	}
	if err := atomicfile.Write(h.Path, withBlock(wrapper), 0o755); err != nil {
		return errors.Join(err, os.Rename(kept, h.Path))
	}
	return nil
}

// Uninstall takes the check out and keeps anything that was added since. It
// reports false if the check was not there.
func (h Hook) Uninstall() (changed bool, err error) {
	if !h.installed() {
		return false, nil
	}
	if err := h.uninstall(); err != nil {
		return false, fault.New(fault.Failed, "cannot take the check out of %s: %w", h.Path, err).
			WithHint("delete the lines from %q to %q", "# >>> tandem", end)
	}
	return true, nil
}

func (h Hook) uninstall() error {
	file, err := filepath.EvalSymlinks(h.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	script, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(script), begin)
	_, after, closed := strings.Cut(rest, end)
	if !closed {
		return errors.New("its closing line is missing")
	}
	switch left := before + strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n"); left {
	case created:
		return os.Remove(h.Path)
	case wrapper:
		if err := os.Rename(h.Path+keptSuffix, h.Path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return os.Remove(h.Path)
	default:
		return atomicfile.Write(file, []byte(left), info.Mode())
	}
}

// isShell reports whether the block can go into script. Git gives sh a text that
// names no interpreter.
func isShell(script string) bool {
	interpreter, named := strings.CutPrefix(script, "#!")
	if !named {
		return !strings.ContainsRune(script, 0)
	}
	line, _, ended := strings.Cut(interpreter, "\n")
	return ended && slices.ContainsFunc(strings.Fields(line), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(word))
	})
}

func withBlock(script string) []byte {
	if !strings.HasPrefix(script, "#!") {
		return []byte(block + script)
	}
	first, rest, _ := strings.Cut(script, "\n")
	return []byte(first + "\n" + block + rest)
}
