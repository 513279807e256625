package process

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// RunToFile is like RunScript, but the script prints straight to a new file, and holds that file's lock while it
// runs. So if this process is killed, another can wait for the script and read its answer.
func RunToFile(ctx context.Context, script, dir string, env []string, path string, stderr io.Writer) error {
	stdout, err := os.Create(path)
	if err != nil {
		return err
	}
	defer stdout.Close()
	// With a pipe in place of this file, the script would die at its first message after this process had gone.
	messages, err := os.CreateTemp("", "td-stderr-")
	if err != nil {
		return err
	}
	defer os.Remove(messages.Name()) //nolint:errcheck // A temporary file that stays does no harm.
	defer messages.Close()

	cmd := shellCommand(ctx, script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, stdout, messages
	cmd.WaitDelay = time.Second
	Outlive(cmd, stdout)
	runErr := cmd.Run()
	_, err = io.Copy(stderr, io.NewSectionReader(messages, 0, 1<<62))
	return errors.Join(runErr, err)
}
