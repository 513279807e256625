//go:build unix

// Mock is the tests' stand-in for agents and terminals. Its name decides what
// it does:
//
//	run-as ACTOR [NAME=value...] PROGRAM [ARG...]   have an actor run a program
//	unprivileged PROGRAM [ARG...]                   run one bound by file permissions, even as root
//	sandboxed PROGRAM [ARG...]                      run one that sees no process but its own
//	claude, codex, terminal, ...                    be that actor
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
)

func main() {
	var status int
	var err error
	switch filepath.Base(os.Args[0]) {
	case "run-as":
		status, err = runAs(os.Args[1], os.Args[2:])
	case "unprivileged":
		err = unprivileged(os.Args[1:])
	case "sandboxed":
		err = sandboxed(os.Args[1:])
	default:
		err = serve()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "mock:", err)
		status = 125
	}
	os.Exit(status)
}

func unprivileged(args []string) error {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	runtime.LockOSThread() // privileges belong to a thread
	if os.Geteuid() == 0 {
		if err := obeyPermissions(); err != nil {
			return err
		}
	}
	return syscall.Exec(path, args, os.Environ())
}

// sandboxed gives a program a process namespace of its own, as the agents' sandboxes do on Linux.
func sandboxed(args []string) error {
	unshare, err := exec.LookPath("unshare")
	if err != nil {
		return err
	}
	confine := []string{"unshare", "--user", "--map-root-user", "--pid", "--fork", "--mount-proc"}
	return syscall.Exec(unshare, append(confine, args...), os.Environ())
}
