//go:build unix

package tdtest

import (
	"os"
	"path/filepath"
	"sync"
)

const gitConfig = `[user]
	name = Tandem Test
	email = test@example.com
[init]
	defaultBranch = main
[core]
	fsync = none
[gc]
	auto = 0
[maintenance]
	auto = false
`

// A world is one test's environment and the actors that live in it.
type world struct {
	programs string // where td and the mocks are
	sockets  string // a directory with a socket for each actor; outside the root, because a socket's path must be short
	env      []string

	mu     sync.Mutex
	actors map[string]*actor
}

func newWorld(programs, root string) (*world, error) {
	home := filepath.Join(root, "home")
	if err := writeFile(filepath.Join(home, ".gitconfig"), gitConfig); err != nil {
		return nil, err
	}
	sockets, err := os.MkdirTemp("", "td")
	if err != nil {
		return nil, err
	}
	return &world{
		programs: programs,
		sockets:  sockets,
		actors:   map[string]*actor{},
		env: []string{
			"HOME=" + home,
			"PATH=" + programs + ":/usr/bin:/bin",
			"TZ=UTC",
			"GIT_CONFIG_NOSYSTEM=1",
			"GIT_CEILING_DIRECTORIES=" + filepath.Dir(root),
			"TDTEST_ACTORS=" + sockets,
		},
	}, nil
}

func (w *world) close() {
	for _, a := range w.actors {
		a.quit()
	}
	_ = os.RemoveAll(w.sockets)
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o644)
}
