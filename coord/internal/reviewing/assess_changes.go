package reviewing

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/checks"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// findings are what a submission's changes to files show. The fields are exported so that they can be memoised.
type findings struct {
	Size      api.DiffSize
	Weakening checks.Weakening
}

// assessChanges measures a submission, and finds what in it could weaken the check.
func assessChanges(t *engine.Txn, issue *todo.Issue, a *api.Assessment) error {
	submitted, script := issue.Submission, t.Setting(engine.CheckKey)
	if submitted.Empty() {
		return nil
	}
	key := fmt.Sprintln("findings", submitted.Since, submitted.Commit, script)
	found, err := engine.Memoised(t, key, func() (findings, error) {
		return engine.Fact(t, key, func(ctx context.Context) (findings, error) {
			return examine(ctx, t.Project.Repo, submitted, script)
		})
	})
	a.Size = found.Size
	a.DeletedTests = found.Weakening.DeletedTests
	a.ChangedTests = found.Weakening.ChangedTests
	a.CheckFiles = found.Weakening.CheckFiles
	return err
}

func examine(ctx context.Context, repo *git.Repo, submitted review.Submission, script string) (findings, error) {
	files, err := repo.FileChanges(ctx, submitted.Since, submitted.Commit)
	if err != nil {
		return findings{}, err
	}
	sources, err := repo.Blobs(ctx, blobsThatMayHoldTests(files))
	if err != nil {
		return findings{}, err
	}
	var size api.DiffSize
	var changes []checks.Change
	for _, file := range files {
		size.Files++
		size.Additions += file.Additions
		size.Deletions += file.Deletions
		change := checks.Change{Was: file.Was, Path: file.Path, Edited: file.Edited}
		if checks.MayHoldTests(file.Was) {
			change.Before, change.After = sources[file.WasBlob], sources[file.Blob]
		}
		changes = append(changes, change)
	}
	return findings{Size: size, Weakening: checks.FindWeakening(changes, script)}, nil
}

func blobsThatMayHoldTests(files []git.FileChange) []string {
	var blobs []string
	for _, file := range files {
		if !checks.MayHoldTests(file.Was) {
			continue
		}
		blobs = append(blobs, file.WasBlob)
		if file.Blob != "" {
			blobs = append(blobs, file.Blob)
		}
	}
	return blobs
}
