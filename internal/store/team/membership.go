package team

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/atomicfile"
)

// Membership says who a clone is among others, and which team it is in. It may hold a password, so it stays in the
// clone's git directory, in a file that only its owner can read. It is zero for a clone that was never in a team.
type Membership struct {
	// Clone is the clone's id. The clone keeps it when it leaves the team, since its history goes on using it.
	Clone string `json:"clone"`
	// Founder marks the clone in which the history began, before there were ids. What has no id in the log is its own.
	Founder bool `json:"founder,omitempty"`
	// URL and Project are empty while the clone is alone.
	URL     string `json:"url,omitempty"`
	Project string `json:"project,omitempty"`
}

// Finder finds the team that a clone is in. It is safe for concurrent use.
type Finder struct {
	Dirs *storedir.Dirs

	mu sync.Mutex
	// last is kept for its connection.
	last *Team
}

const membershipFile = "team.json"

func (f *Finder) path() string { return filepath.Join(f.Dirs.Backup, membershipFile) }

// Membership reads the clone's membership.
func (f *Finder) Membership() (Membership, error) {
	if f.Dirs.Backup == "" {
		return Membership{}, nil
	}
	// This is read first, since another command may be giving a copy its id, and then noting its place.
	home, _ := os.ReadFile(f.homePath())
	membership, err := readMembership(f.path())
	if err != nil || membership.Clone == "" || string(home) == f.Dirs.Backup {
		return membership, err
	}
	return f.arrivedFrom(string(home), membership), nil
}

func readMembership(path string) (Membership, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Membership{}, nil
	} else if err != nil {
		return Membership{}, fault.New(fault.Storage, "cannot tell which team this clone is in: %w", err)
	}
	var membership Membership
	err = json.Unmarshal(data, &membership)
	if err != nil || membership.Clone == "" {
		// The decoder's own error could quote the password.
		return Membership{}, fault.New(fault.Storage, "cannot tell which team this clone is in: %s is damaged", path).
			WithHint("mend it, or delete it and run: td team join URL")
	}
	return membership, nil
}

// Team returns nil for a clone that is alone. It looks each time, since a clone may join or leave a team while an MCP
// server or the monitor runs.
func (f *Finder) Team() (*Team, error) {
	membership, err := f.Membership()
	if err != nil || membership.URL == "" {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last == nil || f.last.Membership != membership {
		f.last, err = New(f.Dirs, membership)
	}
	return f.last, err
}

// Close ends the connection that the last team is keeping, if any.
func (f *Finder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last != nil {
		f.last.Close()
	}
}

// Save replaces the clone's membership in one step. The store's lock must be held.
func (f *Finder) Save(membership Membership) error {
	data, err := json.Marshal(membership)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(f.path(), append(data, '\n'), 0o600); err != nil {
		return f.Dirs.Explain(err)
	}
	f.noteHome()
	return nil
}
