package process

import (
	"context"
	"errors"
)

// RunContained is [RunScript] for a script that must leave nothing behind, such as a test suite that starts a server.
// However the script ends, its whole tree is ended. If this process is killed first, that is left to [EndOrphans]
// of the directory home.
func RunContained(ctx context.Context, home string, spec Spec) error {
	child, err := startContained(ctx, home, spec)
	if err != nil {
		return err
	}
	failure := child.await(ctx)
	child.End()
	return errors.Join(failure, child.Err())
}

// startContained uses a keeper only for a group. Any program can embed a check, and a keeper would start it again.
func startContained(ctx context.Context, home string, spec Spec) (*Child, error) {
	if adopted := adoptionOf(ctx); adopted != nil {
		return adopted.group.start(spec)
	}
	return startChild(spec, newMark(projectKey(home)), startUnkept)
}
