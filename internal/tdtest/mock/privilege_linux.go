package main

import (
	"errors"

	"golang.org/x/sys/unix"
)

// obeyPermissions keeps root the owner of its files, but denies the programs
// that it runs the right to ignore their modes.
func obeyPermissions() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets[0].Inheritable = 0
	return errors.Join(
		unix.Capset(&header, &sets[0]),
		unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_OVERRIDE, 0, 0, 0),
		unix.Prctl(unix.PR_CAPBSET_DROP, unix.CAP_DAC_READ_SEARCH, 0, 0, 0),
	)
}
