// Td lets many coding agents work on one git repository at once.
package main

import (
	"os"

	"github.com/tandem/tandem/internal/cli"
)

func main() {
	os.Exit(cli.Run(newInterruptible(), cli.System{
		Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}))
}
