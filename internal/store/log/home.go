package log

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/watch"
)

const fileName = "log.jsonl"

// Home is where a project's log lives: the file in .todos, and a hard link to it in the git directory, which outlives
// git clean. This package calls them the log and the link. A third file, the mirror, is explained in mirror.go.
type Home struct{ *storedir.Dirs }

// Path is the log's file.
func (h *Home) Path() string { return filepath.Join(h.Dir, fileName) }

// linkPath is empty without git, and so names no file.
func (h *Home) linkPath() string {
	if h.Backup == "" {
		return ""
	}
	return filepath.Join(h.Backup, fileName)
}

// dirs lists the directories that may hold copies of the log, starting with the one that outlives git clean.
func (h *Home) dirs() []string {
	if h.Backup == "" {
		return []string{h.Dir}
	}
	return []string{h.Backup, h.Dir}
}

// Watch is [Log.Watch] for a caller that has no need to open the log. It goes on working when the file is replaced.
func (h *Home) Watch(ctx context.Context) (<-chan struct{}, error) { return watch.File(ctx, h.Path()) }

// Exists reports whether the project has a history. That includes one that git clean has removed from its place, since
// the next command brings it back.
func (h *Home) Exists() bool {
	if disk.Exists(h.Path()) || disk.Exists(h.linkPath()) {
		return true
	}
	if mirror, err := h.readMirror(); mirror != nil || err != nil {
		return true
	}
	beside := h.asides()
	return len(beside[kindReplaced])+len(beside[kindDiverged]) > 0
}

func (h *Home) errMissing() error {
	return fault.New(fault.NotInitialized, "no Tandem store at %s", h.Dir).WithHint("make one with: td init")
}

// Create starts an empty log, unless the project has a history. It refuses if all that is left of the history is a
// joined or damaged copy, since only the user can say whether to carry on from that.
func (h *Home) Create() error {
	if h.Exists() {
		return nil
	}
	beside := h.asides()
	old := slices.Concat(beside[kindJoined], beside[kindDamaged])
	if len(old) > 0 {
		return fault.New(fault.Conflict, "the log is gone, but an earlier history is still in %s", old[len(old)-1]).
			WithHint("carry on from it by copying it to %s and running td doctor --fix, or move it away to start afresh",
				h.Path())
	}
	if err := h.MakeDir(); err != nil {
		return h.Explain(err)
	}
	err := createSynced(h.Path(), strings.NewReader(""))
	if errors.Is(err, fs.ErrExist) {
		return nil // another td init was quicker
	}
	return h.Explain(err)
}

// MakeDir makes the .todos directory. It has a .gitignore of its own, so that no tracked file needs to change.
func (h *Home) MakeDir() error {
	if err := os.MkdirAll(h.Dir, storedir.DirMode); err != nil {
		return err
	}
	ignore := filepath.Join(h.Dir, ".gitignore")
	if disk.Exists(ignore) {
		return nil
	}
	return os.WriteFile(ignore, []byte("*\n"), storedir.FileMode)
}

// Linked reports whether the log would outlive git clean.
func (h *Home) Linked() bool { return h.Backup == "" || disk.SameFile(h.Path(), h.linkPath()) }

// WhyUnlinked explains why OpenToWrite has left the log without a link. It returns nil if there is one.
func (h *Home) WhyUnlinked() error {
	if h.Linked() {
		return nil
	}
	if err := h.tryLink(); err != nil {
		return err
	}
	return errors.New("the log is damaged, so it cannot be compared with its link")
}

// tryLink finds out whether the log can be linked into the git directory, and leaves the link as it is.
func (h *Home) tryLink() error {
	if err := os.MkdirAll(h.Backup, storedir.DirMode); err != nil {
		return err
	}
	probe := storedir.FreeDraftPath(h.linkPath())
	if err := os.Link(h.Path(), probe); err != nil {
		return err
	}
	return os.Remove(probe)
}

func (h *Home) canLink() bool { return h.tryLink() == nil }

// Writable reports why a command could not write, if it could not. It changes nothing.
func (h *Home) Writable() error {
	file, err := os.OpenFile(h.Path(), os.O_RDWR, 0)
	if err != nil {
		return h.Explain(err)
	}
	_ = file.Close()
	probe, err := os.CreateTemp(h.Dir, "probe-")
	if err != nil {
		return h.Explain(err)
	}
	_ = probe.Close()
	return h.Explain(os.Remove(probe.Name()))
}

// dropIndex removes the index, for when it was derived from another history than the log is about to have.
func (h *Home) dropIndex() error { return os.RemoveAll(h.IndexDir()) }
