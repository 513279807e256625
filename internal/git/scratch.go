package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// scratch is a temporary object store on top of the repository's own. What is
// written there leaves no trace, and needs no right to write to the repository.
type scratch struct {
	repo *Repo
	dir  string
	git  command
}

func (r *Repo) newScratch() (*scratch, error) {
	dir, err := os.MkdirTemp("", "td-objects-")
	if err != nil {
		return nil, err
	}
	s := &scratch{repo: r, dir: dir}
	s.git = s.redirect(r.shared())
	if err := s.borrowObjects(); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

// borrowObjects lets git read the repository's objects through the scratch store.
func (s *scratch) borrowObjects() error {
	info := filepath.Join(s.dir, "info")
	if err := os.Mkdir(info, 0o700); err != nil {
		return err
	}
	objects := filepath.Join(s.repo.CommonDir, "objects")
	return os.WriteFile(filepath.Join(info, "alternates"), []byte(objects+"\n"), 0o600)
}

func (s *scratch) remove() { _ = os.RemoveAll(s.dir) }

// scratchDate is the date of every commit in a scratch store, so that the same files always make the same commit.
// It is in 2096, since git walks history fastest where no commit is older than its parent.
const scratchDate = "@4000000000 +0000"

// redirect makes a command write its objects to the scratch store.
func (s *scratch) redirect(c command) command {
	return c.with("GIT_OBJECT_DIRECTORY="+s.dir, "GIT_AUTHOR_DATE="+scratchDate, "GIT_COMMITTER_DATE="+scratchDate).
		configured("core.fsync=none", "core.looseCompression=0")
}

// in runs git on a worktree's files. Git LFS stores a copy of each large file that
// git reads, and installs its hooks as it does so, so both are redirected too.
func (s *scratch) in(w Worktree) command {
	return s.redirect(s.repo.in(w)).configured("lfs.storage="+filepath.Join(s.dir, "lfs"),
		"core.hooksPath="+filepath.Join(s.dir, "hooks"))
}

// dirtyFiles lists the uncommitted and untracked files of a worktree that is in use.
func (s *scratch) dirtyFiles(ctx context.Context, w Worktree) (paths []string, err error) {
	// Git maps a large file into memory to compare it, and crashes if it shrinks meanwhile.
	const attempts = 3
	for range attempts {
		paths, err = s.in(w).statusPaths(ctx, anyStatus)
		if !crashed(err) {
			break
		}
	}
	return withoutRepositories(paths), err
}

// snapshot makes a commit, on top of parent, of w's index with paths as they are now.
func (s *scratch) snapshot(ctx context.Context, w Worktree, parent string, paths []string) (string, error) {
	commit, err := s.commitFiles(ctx, w, w.Root, parent, paths)
	if err == nil || ctx.Err() != nil {
		return commit, err
	}
	// Git gives up on a file that changes size or vanishes while it is being read,
	// and an agent may never stop writing. So try again on copies, which nobody writes to.
	copies := filepath.Join(s.dir, "files-"+w.ID)
	paths, err = copyChangingFiles(w.Root, copies, paths)
	if err != nil {
		return "", err
	}
	return s.commitFiles(ctx, w, copies, parent, paths)
}

// commitFiles makes a commit of w's index, with paths as they are below root.
func (s *scratch) commitFiles(ctx context.Context, w Worktree, root, parent string, paths []string) (string, error) {
	indexDir, err := os.MkdirTemp(s.dir, "index-")
	if err != nil {
		return "", err
	}
	index := filepath.Join(indexDir, "index")
	if err := copyIndex(filepath.Join(w.GitDir, "index"), index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	git := s.in(w).with("GIT_DIR="+w.GitDir, "GIT_WORK_TREE="+root, "GIT_INDEX_FILE="+index).
		configured("core.splitIndex=false", "core.sparseCheckout=false", "core.fsmonitor=false",
			"core.safecrlf=false", "index.skipHash=true")
	git.dir = root
	err = git.readingPaths(paths).run(ctx, "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	if err != nil {
		return "", err
	}
	tree, err := git.line(ctx, "write-tree", "--missing-ok")
	if err != nil {
		return "", err
	}
	return git.throwawayCommit(ctx, tree, parent)
}

// copyChangingFiles copies files that may be written or deleted meanwhile. It
// returns the paths for which the copy can stand in: all but the submodules.
func copyChangingFiles(from, to string, paths []string) ([]string, error) {
	if err := os.Mkdir(to, 0o700); err != nil {
		return nil, err
	}
	target, err := os.OpenRoot(to)
	if err != nil {
		return nil, err
	}
	defer target.Close()
	var covered []string
	for _, path := range paths {
		source := filepath.Join(from, path)
		if disk.Occupied(filepath.Join(source, ".git")) {
			continue
		}
		covered = append(covered, path)
		info, err := os.Lstat(source)
		if err != nil || !isFileOrLink(info) {
			continue // left out of the copy, it counts as deleted
		}
		if err := copyFile(source, target, path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return covered, nil
}

func isFileOrLink(info fs.FileInfo) bool {
	return info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
}

// copyIndex keeps the file's time, by which git tells which entries it may trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, content, 0o600); err != nil {
		return err
	}
	return os.Chtimes(to, info.ModTime(), info.ModTime())
}
