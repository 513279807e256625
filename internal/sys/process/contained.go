package process

import (
	"context"
	"errors"
	"io"
)

// RunContained is [RunScript] for a script that must leave nothing behind, such as a test suite that starts a server.
// However the script ends, its whole tree is ended.
func RunContained(ctx context.Context, script, dir string, env []string, output io.Writer) error {
	child, err := startContained(ctx, Spec{Script: script, Dir: dir, Env: env, Stdout: output})
	if err != nil {
		return err
	}
	failure := child.await(ctx)
	child.End()
	return errors.Join(failure, child.Err())
}

// startContained uses a keeper only for a group. Any program can embed a check, and a keeper would start it again.
func startContained(ctx context.Context, spec Spec) (*Child, error) {
	if adopted := adoptionOf(ctx); adopted != nil {
		return adopted.group.start(spec)
	}
	return startChild(spec, newMark("none"), startUnkept)
}
