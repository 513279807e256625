package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// Version returns the version of the git program, and whether it has what
// forecasts and landing need: the merge-tree --write-tree of 2.38.
func (r *Repo) Version(ctx context.Context) (version string, canMerge bool, err error) {
	line, err := r.shared().line(ctx, "version")
	if err != nil {
		return "", false, err
	}
	version = strings.TrimPrefix(line, "git version ")
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return "", false, fault.New(fault.Git, "git version printed %q", line)
	}
	return version, major > 2 || (major == 2 && minor >= 38), nil
}
