package capture

import (
	"os"
	"os/exec"

	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/sys/process"
)

// StartWorker runs "td pending drain" for a worktree in the background, and does not wait for it.
//
// The worker gets none of this process's streams, because an agent waits until its hook's streams are closed.
// It runs in the store's directory, so that the worktree can be removed while it works.
func StartWorker(backend model.Backend, worktree, storeDir string, env []string) error {
	td, err := os.Executable()
	if err != nil {
		return err
	}
	worker := exec.Command(td, "pending", "drain", "--backend", string(backend), "--work-dir", worktree)
	worker.Dir = storeDir
	worker.Env = env
	return process.StartDetached(worker)
}
