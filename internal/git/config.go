package git

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"github.com/tandem/tandem/internal/fault"
)

// settings maps "section.key" or "section.Subsection.key" to its values. Only a subsection keeps its capitals.
type settings map[string][]string

// last returns the value that counts, of a setting that has just one.
func (s settings) last(key string) string {
	values := s[key]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

func (s settings) add(prefix string, options config.Options) {
	for _, option := range options {
		key := prefix + "." + strings.ToLower(option.Key)
		s[key] = append(s[key], option.Value)
	}
}

func (s settings) isTrue(key string) bool {
	switch strings.ToLower(s.last(key)) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

// readConfig learns the repository's layout and formats. Like git, it does not
// follow includes for these.
func (r *Repo) readConfig() error {
	set := settings{}
	if err := r.loadSettings(set, "config"); err != nil {
		return err
	}
	if set.isTrue("extensions.worktreeconfig") {
		if err := r.loadSettings(set, "config.worktree"); err != nil {
			return err
		}
	}
	r.Bare = set.isTrue("core.bare")
	r.IgnoreCase = set.isTrue("core.ignorecase")
	r.sha256 = set.last("extensions.objectformat") == "sha256"
	r.reftable = set.last("extensions.refstorage") == "reftable"
	if r.Bare {
		return nil
	}
	worktree := set.last("core.worktree") // A submodule has this, since its git directory is inside its parent's.
	if worktree != "" {
		r.MainRoot, _ = canonical(absoluteFrom(r.CommonDir, worktree))
	} else if filepath.Base(r.CommonDir) == ".git" {
		r.MainRoot = filepath.Dir(r.CommonDir)
	}
	return nil
}

func (r *Repo) loadSettings(into settings, name string) error {
	file := filepath.Join(r.CommonDir, name)
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fault.New(fault.Git, "cannot read git's configuration: %w", err)
	}
	parsed := config.New()
	if err := config.NewDecoder(bytes.NewReader(content)).Decode(parsed); err != nil {
		return r.loadSettingsWithGit(into, file)
	}
	for _, section := range parsed.Sections {
		name := strings.ToLower(section.Name)
		into.add(name, section.Options)
		for _, subsection := range section.Subsections {
			into.add(name+"."+subsection.Name, subsection.Options)
		}
	}
	return nil
}

// loadSettingsWithGit is for the syntax that git accepts and go-git does not,
// such as [section.subsection].
func (r *Repo) loadSettingsWithGit(into settings, file string) error {
	entries, err := r.at(r.CommonDir).fields(context.Background(), "config", "--file", file, "--list", "-z")
	for _, entry := range entries {
		key, value, _ := strings.Cut(entry, "\n")
		into[key] = append(into[key], value)
	}
	return err
}
