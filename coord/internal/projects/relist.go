package projects

import (
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/projectlist"
)

// Relist updates the user's list of projects after one has moved. It is safe to repeat.
func Relist(opts api.Options, from, to string) (api.Relisted, error) {
	opts.Dir = to
	p, err := engine.Open(opts)
	if err != nil {
		return api.Relisted{}, err
	}
	list, err := projectlist.Open(p.Getenv)
	if err != nil {
		return api.Relisted{}, err
	}
	from, err = formerPath(from)
	if err != nil {
		return api.Relisted{}, err
	}
	roots, err := list.Roots()
	if err != nil {
		return api.Relisted{}, err
	}
	if !slices.Contains(roots, from) && !slices.Contains(roots, p.Home()) {
		return api.Relisted{}, fault.New(fault.NotFound, "no project is listed at %s", from).
			WithHint("list the project where it is now by running td init there")
	}
	if err := list.Add(p.Home()); err != nil {
		return api.Relisted{}, err
	}
	if from != p.Home() {
		_, err = list.Remove(from)
	}
	return api.Relisted{From: from, To: p.Home()}, err
}

// formerPath spells a directory that may be gone as the list of projects would have it: absolute, and with the
// symbolic links in its parent resolved.
func formerPath(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if parent, err := engine.CanonicalDir(filepath.Dir(dir)); err == nil {
		dir = filepath.Join(parent, filepath.Base(dir))
	}
	return dir, nil
}
