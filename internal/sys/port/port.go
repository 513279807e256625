// Package port hands out TCP ports to commands that run side by side, such as two test suites that each start a server.
package port

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/lockfile"
)

// Reservation is a port that nothing listened on when it was reserved.
type Reservation struct {
	Number int
	lock   *lockfile.Lock
	path   string
}

// Reserve finds a free port on the loopback interface. The system may offer a port again before its first user has
// begun to listen, so a lock file in dir keeps it from other callers until it is released or this process ends.
func Reserve(dir string) (*Reservation, error) {
	for range 100 {
		number, err := free()
		if err != nil {
			return nil, err
		}
		path := filepath.Join(dir, fmt.Sprintf("td-port-%d.lock", number))
		lock, err := lockfile.TryTake(path)
		if errors.Is(err, lockfile.ErrHeld) {
			continue
		}
		if err != nil {
			return nil, err
		}
		if lock.IsAt(path) {
			return &Reservation{Number: number, lock: lock, path: path}, nil
		}
		_ = lock.Release() // its last holder has just removed the file, so this lock keeps nobody out
	}
	return nil, errors.New("every free port is reserved")
}

// Release lets others have the port.
func (r *Reservation) Release() {
	// A file that stays behind does no harm, and closing it frees the lock even if that reports an error.
	_ = os.Remove(r.path)
	_ = r.lock.Release()
}

// Sweep removes the files of the reservations whose holders were killed.
func Sweep(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), "td-port-*.lock") // The pattern is well formed.
	for _, name := range names {
		path := filepath.Join(dir, name)
		lock, err := lockfile.TryTake(path)
		if err != nil {
			continue
		}
		if lock.IsAt(path) {
			_ = os.Remove(path)
		}
		_ = lock.Release()
	}
}

func free() (int, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
