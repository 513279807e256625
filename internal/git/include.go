package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// includeFile holds patterns, in the syntax of .gitignore, for the ignored files
// that a checkout cannot work without.
const includeFile = ".worktreeinclude"

// CopyIncluded copies the ignored files that .worktreeinclude names from one
// worktree to another, and lists them. It overwrites nothing.
func (r *Repo) CopyIncluded(ctx context.Context, from, to Worktree) ([]string, error) {
	if from.Root == "" || !disk.Occupied(filepath.Join(from.Root, includeFile)) {
		return nil, nil
	}
	named, err := r.in(from).fields(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil {
		return nil, err
	}
	named = withoutRepositories(named)
	if len(named) == 0 {
		return nil, nil
	}
	// Without the "./", git would read a name such as ":(top)x" as a pathspec with options.
	var list []byte
	for _, name := range named {
		list = append(list, "./"+name+"\x00"...)
	}
	ignored, err := r.in(from).reading(string(list)).fields(ctx, "check-ignore", "-z", "--stdin")
	if err != nil && !saidNo(err) {
		return nil, err
	}
	target, err := os.OpenRoot(to.Root)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	var copied []string
	for _, name := range ignored {
		name = name[len("./"):]
		err := copyFile(filepath.Join(from.Root, name), target, name)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return nil, fault.New(fault.Failed, "cannot copy %s, which %s names: %w", name, includeFile, err)
		}
		copied = append(copied, name)
	}
	return copied, nil
}

// copyFile copies a file that target does not have yet. It keeps the permissions, which matter for secrets,
// and copies a symbolic link as a link.
func copyFile(source string, target *os.Root, name string) error {
	info, err := os.Lstat(source)
	if err != nil {
		return err
	}
	if err := target.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if info.Mode()&fs.ModeSymlink != 0 {
		link, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return target.Symlink(link, name)
	}
	in, err := os.Open(source)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := target.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
