//go:build !linux

package process

import "os/exec"

// startKept starts no keeper, since only Linux lets a process take in its descendants' orphans.
func startKept(cmd *exec.Cmd, m mark) (*tree, error) { return startUnkept(cmd, m) }
