// Release makes what is generated from the commands, so that none of the code
// for it is in td itself.
//
//	release reference FILE             the command reference
//	release dist DIR VERSION OS/ARCH…  archives and their checksums
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/tandem/tandem/internal/cli"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "reference":
		return os.WriteFile(args[1], []byte(reference(cli.Tree())), 0o666)
	case len(args) > 3 && args[0] == "dist":
		return dist(args[1], args[2], args[3:], os.Stdout)
	default:
		return errors.New("usage: release reference FILE | release dist DIR VERSION OS/ARCH…")
	}
}
