//go:build unix && !linux

package main

import "errors"

func obeyPermissions() error { return errors.New("run the tests as a user other than root") }
