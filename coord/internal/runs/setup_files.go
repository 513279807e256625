package runs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// setupFiles are the files that workspace.setup made in a workspace and that git does not ignore, such as a .env.
// They are no part of a worker's work. Only a clean worktree can be submitted or removed, so from the commit until
// the next worker they are kept in the worktree's git directory, which goes when the workspace does.
type setupFiles struct {
	repo     *git.Repo
	worktree git.Worktree
}

func (s setupFiles) listPath() string { return filepath.Join(s.worktree.GitDir, "tandem-setup.json") }

func (s setupFiles) inPlace(name string) string { return filepath.Join(s.worktree.Root, name) }

func (s setupFiles) aside(name string) string {
	return filepath.Join(s.worktree.GitDir, "tandem-setup", name)
}

// stampOf changes when a file is written. It is "" if there is no such file.
func stampOf(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// record lists them, in a new workspace that no worker has been in.
func (s setupFiles) record(ctx context.Context) error {
	names, err := s.repo.UntrackedFiles(ctx, s.worktree)
	if err != nil || len(names) == 0 {
		return err
	}
	stamps := map[string]string{}
	for _, name := range names {
		stamps[name] = stampOf(s.inPlace(name))
	}
	encoded, err := json.Marshal(stamps)
	if err != nil {
		return err
	}
	return atomicfile.Write(s.listPath(), encoded, 0o600)
}

// stamps has each file's stamp as the setup left it.
func (s setupFiles) stamps() (stamps map[string]string, err error) {
	encoded, err := os.ReadFile(s.listPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &stamps)
	return stamps, err
}

// putAside moves them out of the worktree. One that a worker has changed, or added to git, is its work and stays.
func (s setupFiles) putAside(ctx context.Context) error {
	stamps, err := s.stamps()
	if err != nil || len(stamps) == 0 {
		return err
	}
	names, err := s.repo.UntrackedFiles(ctx, s.worktree)
	if err != nil {
		return err
	}
	for _, name := range names {
		stamp, fromSetup := stamps[name]
		if !fromSetup || stamp != stampOf(s.inPlace(name)) {
			continue
		}
		if err := move(s.inPlace(name), s.aside(name)); err != nil {
			return fmt.Errorf("git does not ignore %s, which workspace.setup made: %w", name, err)
		}
	}
	return nil
}

// putBack returns them for the next worker, unless something else has taken a file's place.
func (s setupFiles) putBack() error {
	stamps, err := s.stamps()
	for name := range stamps {
		isAside := stampOf(s.aside(name)) != ""
		if isAside && !disk.Exists(s.inPlace(name)) {
			err = errors.Join(err, move(s.aside(name), s.inPlace(name)))
		}
	}
	return err
}

func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return os.Rename(from, to)
}
