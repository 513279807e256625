package process

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

// RunInForeground hands the terminal to cmd until it ends, and returns its exit status. Meanwhile a signal that
// would end this process goes to cmd instead. An error means that cmd did not start, or that its output could not
// be passed on.
func RunInForeground(cmd *exec.Cmd) (status int, err error) {
	signals := catchSignals()
	defer close(signals)
	defer signal.Stop(signals)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go forward(signals, cmd.Process)

	err = cmd.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(1, exit.ExitCode()), nil // A command that a signal ended has the code -1.
	}
	return 0, err
}

func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Under nohup a hangup is ignored, and the command must inherit that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	return signals
}

// forward passes signals on, except for Ctrl-C, which the terminal sends to the command itself.
func forward(signals <-chan os.Signal, child *os.Process) {
	for received := range signals {
		if received != os.Interrupt {
			_ = child.Signal(received) // It may have just exited.
		}
	}
}
