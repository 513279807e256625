package supervise

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/tandem/tandem/internal/agent"
)

// mostOutput bounds what is kept of one attempt, so that an agent in a loop cannot fill the disk.
const mostOutput = 64 << 20

// keepOutput returns the writer for an attempt's output, which masks the secrets of the environment.
func keepOutput(path string, env []string) io.WriteCloser {
	file := &outputFile{path: path}
	return closeBoth{agent.Masking(file, env), file}
}

type closeBoth struct {
	io.WriteCloser
	under io.Closer
}

func (c closeBoth) Close() error {
	defer c.under.Close()
	return c.WriteCloser.Close()
}

// outputFile is a file that is made at the first write. Writing to it never fails: output that cannot be kept is
// no reason to stop reading an agent's events.
type outputFile struct {
	path string

	mu      sync.Mutex
	file    *os.File
	written int
}

func (o *outputFile) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.written == 0 && o.file == nil {
		_ = os.MkdirAll(filepath.Dir(o.path), 0o700)
		o.file, _ = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	}
	if o.file != nil && o.written <= mostOutput {
		_, _ = o.file.Write(p)
		if o.written+len(p) > mostOutput {
			fmt.Fprintf(o.file, "\n[td run keeps no more than %d MiB of an attempt's output]\n", mostOutput>>20)
		}
	}
	o.written += len(p)
	return len(p), nil
}

func (o *outputFile) Close() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.file == nil {
		return nil
	}
	return o.file.Close()
}
