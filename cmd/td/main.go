// Td lets many coding agents work on one git repository at once.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tandem/tandem/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the command clean up; a second one ends it.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, cli.System{Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}
