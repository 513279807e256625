package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/sys/disk"
)

// trackedFile is an entry of the index.
type trackedFile struct {
	path string
	// record is the entry in the form that `git update-index --index-info` reads.
	record    string
	submodule bool
	// overlooked marks a skip-worktree or assume-unchanged file, which git never compares.
	overlooked bool
}

func (r *Repo) trackedFiles(ctx context.Context, root string) ([]trackedFile, error) {
	entries, err := r.at(root).fields(ctx, "ls-files", "-v", "--stage", "-z")
	files := make([]trackedFile, len(entries))
	for i, entry := range entries {
		tag, record, _ := strings.Cut(entry, " ")
		_, path, _ := strings.Cut(record, "\t")
		skipWorktree := tag == "S"
		assumeUnchanged := tag == strings.ToLower(tag)
		files[i] = trackedFile{
			path: path, record: record,
			submodule:  strings.HasPrefix(record, submoduleMode+" "),
			overlooked: skipWorktree || assumeUnchanged,
		}
	}
	return files, err
}

// hiddenEdits lists the edits that `git status` cannot see: those to overlooked files, and files in
// the directory of a submodule that is not checked out.
func (r *Repo) hiddenEdits(ctx context.Context, root string, tracked []trackedFile) ([]string, error) {
	var hidden, overlooked []string
	for _, file := range tracked {
		path := filepath.Join(root, file.path)
		switch {
		case file.submodule && !disk.Occupied(filepath.Join(path, ".git")):
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				hidden = append(hidden, file.path+"/"+entry.Name())
			}
		// A sparse checkout marks the files that it leaves out. An absent file has nothing to lose.
		case file.overlooked && disk.Occupied(path):
			overlooked = append(overlooked, file.record)
		}
	}
	if len(overlooked) == 0 {
		return hidden, nil
	}
	edited, err := r.compareUnmarked(ctx, root, overlooked)
	return append(hidden, edited...), err
}

// compareUnmarked compares files with their index records through a temporary index that lacks the
// marks, so that git applies line-ending conversion and filters as it usually does.
func (r *Repo) compareUnmarked(ctx context.Context, root string, records []string) ([]string, error) {
	scratch, err := os.MkdirTemp("", "td-index-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	git := r.at(root).with("GIT_INDEX_FILE="+filepath.Join(scratch, "index")).
		configured("core.ignoreStat=false", "core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")
	input := strings.Join(records, "\x00") + "\x00"
	if err := git.reading(input).run(ctx, "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	if err := git.run(ctx, "update-index", "-q", "--refresh"); err != nil {
		return nil, err
	}
	return git.fields(ctx, "diff-files", "--name-only", "-z")
}
