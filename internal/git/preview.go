package git

import (
	"bufio"
	"compress/zlib"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// PreviewMerge is [Repo.Merge] for a caller that only looks. It writes nothing to the repository, so the tree can be
// compared with another but not read.
func (r *Repo) PreviewMerge(ctx context.Context, base Base, commit string) (Merge, error) {
	s, err := r.newScratch()
	if err != nil {
		return Merge{}, err
	}
	defer s.remove()
	return r.mergeInto(ctx, s.git, base, commit)
}

// FileChange is what happened to one file. Was is empty for a new file, and Path for a deleted one.
type FileChange struct {
	Was, Path            string
	Additions, Deletions int
	// Edited is false for a file that was only moved.
	Edited bool
	// WasBlob and Blob name the file's content before and after, for [Repo.Blobs]. One that is not there is empty.
	WasBlob, Blob string
}

// FileChanges compares two commits without making a patch. An empty from is the start of history.
func (r *Repo) FileChanges(ctx context.Context, from, to string) ([]FileChange, error) {
	from, err := r.orEmptyTree(ctx, from)
	if err != nil {
		return nil, err
	}
	fields, err := r.shared().fields(ctx, "diff-tree", "-r", "-z", "--raw", "--numstat", "--find-renames",
		"--end-of-options", from, to, "--")
	if err != nil {
		return nil, err
	}
	// First each file has a field such as ":100644 100644 HASH HASH M", and then its path or, if it was renamed, two.
	var changes []FileChange
	for len(fields) > 1 && strings.HasPrefix(fields[0], ":") {
		raw := strings.Fields(fields[0])
		status := raw[4]
		change := FileChange{Was: fields[1], Path: fields[1], Edited: status != "R100", WasBlob: raw[2], Blob: raw[3]}
		fields = fields[2:]
		switch status[0] {
		case 'A':
			change.Was, change.WasBlob = "", ""
		case 'D':
			change.Path, change.Blob = "", ""
		case 'R':
			change.Path, fields = fields[0], fields[1:]
		}
		changes = append(changes, change)
	}
	// The counts follow in the same order.
	for i := range changes {
		stat := parseNumstat(fields[0])
		changes[i].Additions, changes[i].Deletions = stat.Additions, stat.Deletions
		fields = fields[1:]
		if stat.Path == "" { // a rename: the two names follow
			fields = fields[2:]
		}
	}
	return changes, nil
}

// Blobs returns the content of each blob, by its name. It leaves out any that the repository lacks.
func (r *Repo) Blobs(ctx context.Context, names []string) (map[string]string, error) {
	return r.shared().blobs(ctx, names)
}

// PlainlyHas reports whether commit is in the recent history of tip, and starts no git to find out. It reads only
// commits that git has yet to pack, as a workspace's own mostly are, so false means "ask git".
func (r *Repo) PlainlyHas(tip, commit string) bool {
	const mostRead = 200
	seen := map[string]bool{}
	pending := []string{tip}
	for len(pending) > 0 && len(seen) < mostRead {
		next := pending[0]
		pending = pending[1:]
		if next == commit {
			return true
		}
		if !seen[next] {
			seen[next] = true
			pending = append(pending, r.looseParents(next)...)
		}
	}
	return false
}

// looseParents reads the parents of a commit that has a file to itself, and of any other gives none.
func (r *Repo) looseParents(commit string) []string {
	if len(commit) < 3 {
		return nil
	}
	file, err := os.Open(filepath.Join(r.CommonDir, "objects", commit[:2], commit[2:]))
	if err != nil {
		return nil
	}
	defer file.Close()
	content, err := zlib.NewReader(file)
	if err != nil {
		return nil
	}
	lines := bufio.NewScanner(content)
	lines.Scan() // the object's header and its tree
	var parents []string
	for lines.Scan() && strings.HasPrefix(lines.Text(), "parent ") {
		parents = append(parents, strings.TrimPrefix(lines.Text(), "parent "))
	}
	return parents
}

// CountLines counts the lines of a file in a commit, or gives -1 if the commit has no such file.
func (r *Repo) CountLines(ctx context.Context, commit, path string) (int, error) {
	// The answer is "HASH blob SIZE", the content and a newline, or else one line that ends in "missing".
	out, err := r.shared().reading(commit+":"+path+"\n").output(ctx, "cat-file", "--batch")
	header, content, _ := strings.Cut(out, "\n")
	if err != nil || content == "" || !strings.Contains(header, " blob ") {
		return -1, err
	}
	lines := 0
	for range strings.Lines(strings.TrimSuffix(content, "\n")) {
		lines++
	}
	return lines, nil
}
