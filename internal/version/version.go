// Package version says which build of Tandem is running.
package version

import "runtime/debug"

// stamp is set with the linker's -X flag by builds that name their own version.
var stamp string

// String is the version that the linker stamped or, failing that, the one that
// the go command recorded: the module version under go install, and the tag or
// commit in a checkout. It is "devel" for a source tree that has neither.
func String() string {
	if stamp != "" {
		return stamp
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "devel"
	}
	return info.Main.Version
}
