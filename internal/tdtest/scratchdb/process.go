//go:build unix

package scratchdb

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// workDir is where the servers run.
type workDir struct {
	path string
	// owner is who they run as. It is set only under root, whom both servers refuse.
	owner *syscall.Credential
}

func newWorkDir() (*workDir, error) {
	path, err := os.MkdirTemp("", "td-postgres")
	if err != nil {
		return nil, err
	}
	dir := &workDir{path: path}
	if os.Getuid() != 0 {
		return dir, nil
	}
	const nobody = 65534
	dir.owner = &syscall.Credential{Uid: nobody, Gid: nobody}
	return dir, os.Chown(path, nobody, nobody)
}

func (d *workDir) remove() { _ = os.RemoveAll(d.path) }

func (d *workDir) write(name, content string) (path string, err error) {
	path = filepath.Join(d.path, name)
	err = os.WriteFile(path, []byte(content), 0o600)
	if err != nil || d.owner == nil {
		return path, err
	}
	return path, os.Chown(path, int(d.owner.Uid), int(d.owner.Gid))
}

func (d *workDir) command(name string, args ...string) (*exec.Cmd, error) {
	program, err := find(name)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = d.path
	cmd.Env = []string{"PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: d.owner}
	return cmd, nil
}

// find looks for a program on the PATH, and then where Debian puts it.
func find(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	for _, path := range append(versions, "/usr/sbin/"+name) {
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not installed; on Debian: apt-get install postgresql pgbouncer", name)
}

// daemon is a server's process.
type daemon struct {
	process *os.Process
	ended   chan struct{}
}

// start starts a server, and waits until ready succeeds.
func (d *workDir) start(name string, args []string, ready func() error) (*daemon, error) {
	cmd, err := d.command(name, args...)
	if err != nil {
		return nil, err
	}
	output, err := os.CreateTemp(d.path, name+"-*.log")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd.Stdout = output
	cmd.Stderr = output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	started := &daemon{process: cmd.Process, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(started.ended)
	}()
	giveUp := time.After(2 * time.Minute)
	for ready() != nil {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-giveUp:
			started.end(syscall.SIGKILL)
		case <-started.ended:
			said, _ := os.ReadFile(output.Name())
			return nil, fmt.Errorf("%s did not start:\n%s", name, said)
		}
	}
	return started, nil
}

func (d *daemon) end(signal syscall.Signal) {
	_ = d.process.Signal(signal) // it may have ended already
	<-d.ended
}

// freePort finds a port for a server that is about to start. It leaves a closed connection there, for whose sake the
// system gives the port to nobody else for a minute, unless they ask for it by number.
func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	client, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		return 0, err
	}
	defer client.Close()
	accepted, err := listener.Accept()
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, accepted.Close()
}
