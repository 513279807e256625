package git

import (
	"cmp"
	"errors"
	"os/exec"
)

// failure is git's own account of what went wrong.
type failure struct {
	cause  error
	stderr string
}

func (f *failure) Error() string { return cmp.Or(f.stderr, f.cause.Error()) }

func (f *failure) Unwrap() error { return f.cause }

// exitStatus is the status with which a command failed, or 0 if it has none.
func exitStatus(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	}
	return 0
}

// saidNo reports that git exited with status 1, which its queries use for "no".
func saidNo(err error) bool { return exitStatus(err) == 1 }

// crashed reports that git was ended by a signal, which a shell in between reports
// as a status above 128.
func crashed(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && (!exit.Exited() || exit.ExitCode() > 128)
}
