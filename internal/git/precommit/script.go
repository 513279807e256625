package precommit

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

const (
	begin = "# >>> tandem: refuse commits to files that another session has locked >>>"
	end   = "# <<< tandem <<<"
	// Asking for help first lets commits through if td is gone or is another program.
	block = begin + "\nif td guard --help >/dev/null 2>&1; then " + Command + " || exit 1; fi\n" + end + "\n"

	// created starts a hook that the user did not have before.
	created = "#!/bin/sh\n# Created by td guard --install.\n"

	// keptSuffix renames a hook that the block cannot be written into.
	keptSuffix = ".before-tandem"
	// renamingWrapper runs the kept hook under its new name. It is recognised, to be replaced or
	// uninstalled, but never written.
	renamingWrapper = created + `if [ -x "$0` + keptSuffix + `" ]; then exec "$0` + keptSuffix + `" "$@"; fi` + "\n"
)

// wrapper is a script that runs the hook which was called name. A dispatcher picks its work by its
// own name and looks for it beside itself, so the hook is run from a directory of links in which
// both are as they were.
func wrapper(name string) string {
	return created + strings.NewReplacer("NAME", name, "KEPT", name+keptSuffix).Replace(
		`# The hook that was here is KEPT. It may go by its own name, so it is run
# under that name, from a temporary directory of links to the files of this one.
hooks=$(CDPATH= cd "$(dirname "$0")" && pwd -P) || exit 1
[ -x "$hooks/KEPT" ] || exit 0
links=$(mktemp -d "$hooks.XXXXXX" 2>/dev/null || mktemp -d) || exit 1
trap 'rm -rf "$links"' EXIT
trap 'exit 1' HUP INT TERM
for file in "$hooks"/* "$hooks"/.[!.]*; do
	case ${file##*/} in
	NAME | KEPT | .gitignore | *.sample) ;;
	*) [ ! -e "$file" ] || ln -s "$file" "$links" || exit 1 ;;
	esac
done
echo '*' >"$links/.gitignore" && cp -Pp "$hooks/KEPT" "$links/NAME" || exit 1
"$links/NAME" "$@"
`)
}

// Script is one file that may hold the check.
type Script struct {
	Path string
	// sourced marks husky's scripts, which it hands to sh whatever their mode.
	sourced bool
}

func (s Script) read() string {
	content, _ := os.ReadFile(s.Path)
	return string(content)
}

// HasBlock reports whether the file has the lines that Install writes.
func (s Script) HasBlock() bool { return strings.Contains(s.read(), begin) }

// runnable reports whether the file exists and is switched on. Windows has no mode to switch it off.
func (s Script) runnable() bool {
	info, err := os.Stat(s.Path)
	if err != nil {
		return false
	}
	modeMatters := !s.sourced && runtime.GOOS != "windows"
	return !modeMatters || info.Mode()&0o100 != 0
}

// Install adds the check, ahead of the user's commands because those may end in exit or exec. It
// reports false if the check was there already.
func (s Script) Install() (changed bool, err error) {
	switch {
	case s.read() == withBlock(renamingWrapper):
		err = s.writeWrapper("pre-commit")
	case s.runnable() && (s.HasBlock() || callsCheck(s.Path)):
		return false, nil
	default:
		err = s.install()
	}
	if err != nil {
		return false, fault.New(fault.Failed, "cannot add to the pre-commit hook: %w", err).
			WithHint("add this line to your pre-commit hook yourself: %s", Command)
	}
	return true, nil
}

func (s Script) install() error {
	// The lines may be there already, in a hook that has been switched off since.
	if _, err := s.Uninstall(); err != nil {
		return err
	}
	info, err := os.Lstat(s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return atomicfile.Write(s.Path, []byte(withBlock(created)), 0o755)
	}
	if err != nil {
		return err
	}
	// A link's target is not ours to edit, and a hook that is switched off must stay so.
	if !info.Mode().IsRegular() || !s.runnable() {
		return s.wrap()
	}
	script, err := os.ReadFile(s.Path)
	if err != nil {
		return err
	}
	if !isShell(string(script)) {
		return s.wrap()
	}
	return atomicfile.Write(s.Path, []byte(withBlock(string(script))), info.Mode())
}

// wrap renames the hook, and puts in its place a script that runs the check and then the hook.
func (s Script) wrap() error {
	kept := s.Path + keptSuffix
	if disk.Occupied(kept) {
		return s.wrapAgain(kept)
	}
	if err := os.Rename(s.Path, kept); err != nil {
		return err
	}
	if err := s.writeWrapper(filepath.Base(s.Path)); err != nil {
		return errors.Join(err, os.Rename(kept, s.Path))
	}
	return nil
}

// wrapAgain is for a hook that its manager has written again over the wrapper. It refuses one that
// differs from the hook which was kept before, because one of the two would be lost.
func (s Script) wrapAgain(kept string) error {
	current := s.read()
	if current == "" || current != (Script{Path: kept}).read() {
		return &fs.PathError{Op: "keep it as", Path: kept, Err: fs.ErrExist}
	}
	return s.writeWrapper(filepath.Base(s.Path))
}

func (s Script) writeWrapper(name string) error {
	return atomicfile.Write(s.Path, []byte(withBlock(wrapper(name))), 0o755)
}

// Uninstall takes the check out and keeps anything that was added since. It reports false if the
// check was not there.
func (s Script) Uninstall() (changed bool, err error) {
	if !s.HasBlock() {
		return false, nil
	}
	if err := s.uninstall(); err != nil {
		return false, fault.New(fault.Failed, "cannot take the check out of %s: %w", s.Path, err).
			WithHint("delete the lines from %q to %q", "# >>> tandem", end)
	}
	return true, nil
}

func (s Script) uninstall() error {
	file, err := filepath.EvalSymlinks(s.Path)
	if err != nil {
		return err
	}
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(s.read(), begin)
	_, after, closed := strings.Cut(rest, end)
	if !closed {
		return errors.New("its closing line is missing")
	}
	left := before + strings.TrimPrefix(strings.TrimPrefix(after, "\r"), "\n")

	switch left {
	case created:
		return os.Remove(s.Path)
	case wrapper(filepath.Base(s.Path)):
		return s.putBack(filepath.Base(s.Path))
	case wrapper("pre-commit"), renamingWrapper: // a manager may have renamed the wrapper since
		return s.putBack("pre-commit")
	default:
		return atomicfile.Write(file, []byte(left), info.Mode())
	}
}

// putBack replaces a wrapper by the hook that it kept, which was called name.
func (s Script) putBack(name string) error {
	err := os.Rename(filepath.Join(filepath.Dir(s.Path), name+keptSuffix), s.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return os.Remove(s.Path)
	}
	return err
}

// isShell reports whether the block can go into script. Git gives sh a text that names no interpreter.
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

// withBlock puts the check at the top of a script, below any "#!" line.
func withBlock(script string) string {
	if !strings.HasPrefix(script, "#!") {
		return block + script
	}
	first, rest, _ := strings.Cut(script, "\n")
	return first + "\n" + block + rest
}
