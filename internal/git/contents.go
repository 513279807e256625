package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/rules/removal"
)

// Contents finds the work that removing a worktree would destroy. It looks further than
// `git status` does, and walks the whole directory, so it is not for an everyday command.
func (r *Repo) Contents(ctx context.Context, w Worktree) (removal.Contents, error) {
	search := nestedSearch{repo: r, outer: w}
	// The submodules come first, so that they are known even if the checkout cannot be read.
	if err := search.addSubmodules(ctx); err != nil {
		return removal.Contents{Nested: search.found}, err
	}
	var contents removal.Contents
	var err error
	if w.Missing {
		contents.Dirty, err = r.stagedWithoutFiles(ctx, w)
	} else {
		contents.Dirty, contents.Hidden, err = search.examineCheckout(ctx, w.Root)
	}
	contents.Stopped, contents.Autostash = r.stoppedCommand(ctx, w.GitDir)
	contents.Nested = search.found
	return contents, err
}

// stagedWithoutFiles lists what is staged in a worktree whose directory is not there.
func (r *Repo) stagedWithoutFiles(ctx context.Context, w Worktree) ([]string, error) {
	if !exists(filepath.Join(w.GitDir, "index")) {
		return nil, nil
	}
	return r.in(w).fields(ctx, "diff", "--cached", "--name-only", "--no-renames", "--ignore-submodules=none", "-z")
}

// inGitDir runs git on a repository's refs and objects. The work tree is overridden because a
// submodule's configuration names one, and git refuses to start if that directory is gone.
func (r *Repo) inGitDir(gitDir string) command {
	return r.at(gitDir).with("GIT_DIR="+gitDir, "GIT_WORK_TREE="+gitDir)
}

// stoppedCommand names the git command that is halfway through in a checkout, if any, and the commit
// that holds its autostash. Until the command ends, that commit is in no stash list.
func (r *Repo) stoppedCommand(ctx context.Context, gitDir string) (name, autostash string) {
	reftable := exists(filepath.Join(gitDir, "reftable"))
	lookUp := func(marker string) (content string, found bool) {
		path := filepath.Join(gitDir, filepath.FromSlash(marker))
		if reftable && !exists(path) && marker == strings.ToUpper(marker) {
			// The markers in capitals are refs, which this format does not keep as files.
			commit, err := r.inGitDir(gitDir).line(ctx, "rev-parse", "--quiet", "--verify", marker)
			return commit, err == nil
		}
		bytes, _ := os.ReadFile(path)
		return strings.TrimSpace(string(bytes)), exists(path)
	}
	for _, state := range []struct{ marker, command, autostash string }{
		{"rebase-merge", "rebase", "rebase-merge/autostash"},
		{"rebase-apply/applying", "am", ""},
		{"rebase-apply", "rebase", "rebase-apply/autostash"},
		{"MERGE_AUTOSTASH", "merge", "MERGE_AUTOSTASH"},
		{"MERGE_HEAD", "merge", ""},
		{"CHERRY_PICK_HEAD", "cherry-pick", ""},
		{"REVERT_HEAD", "revert", ""},
		{"sequencer", "cherry-pick or revert", ""},
		{"BISECT_LOG", "bisect", ""},
	} {
		if _, found := lookUp(state.marker); !found {
			continue
		}
		if state.autostash != "" {
			autostash, _ = lookUp(state.autostash)
		}
		return state.command, autostash
	}
	return "", ""
}

// changedFilesIn is `git status`, without the settings that make it overlook things. Of a submodule
// it reports only a change of commit, since its files are examined in their own right.
func (r *Repo) changedFilesIn(ctx context.Context, root string) ([]string, error) {
	git := r.at(root).configured("core.fsmonitor=false", "core.untrackedCache=false")
	entries, err := git.fields(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
		"--ignore-submodules=dirty")
	var paths []string
	for _, entry := range entries {
		paths = append(paths, entry[len("XY "):])
	}
	return sortedSet(paths), err
}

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
		skipWorktree, assumeUnchanged := tag == "S", tag == strings.ToLower(tag)
		files[i] = trackedFile{
			path: path, record: record,
			submodule:  strings.HasPrefix(record, "160000 "),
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
		case file.submodule && !exists(filepath.Join(path, ".git")):
			entries, _ := os.ReadDir(path)
			for _, entry := range entries {
				hidden = append(hidden, file.path+"/"+entry.Name())
			}
		// A sparse checkout marks the files that it leaves out. An absent file has nothing to lose.
		case file.overlooked && exists(path):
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
