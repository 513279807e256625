package log

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/disk"
)

// cleanFile is a file beside the log, as it is to be after a redaction.
type cleanFile struct {
	path string
	data []byte
}

// write keeps the file's mode and owner.
func (f cleanFile) write() error {
	return atomicfile.Rewrite(f.path, func(w io.Writer) error {
		_, err := w.Write(f.data)
		return err
	})
}

// scrubFiles returns the files that a scrubber changes: copies of the log, torn lines, and all under run/. Another
// tool's files in the directory are not ours to change. The scrubber is copied, so that the caller's goes on knowing
// the entry by its id in the log itself.
func (h *Home) scrubFiles(scrub scrubber) ([]cleanFile, error) {
	var files []cleanFile
	err := h.eachFile(func(path string, info fs.FileInfo, data []byte) (err error) {
		clean := data
		switch {
		case strings.HasPrefix(info.Name(), fileName+"."):
			clean, err = scrub.log(data)
		case disk.IsUnder(path, h.RunDir()):
			clean = without(data, scrub.secrets)
		}
		if err == nil && !bytes.Equal(clean, data) {
			files = append(files, cleanFile{path, clean})
		}
		return err
	})
	return files, err
}

// addFiles adds the files beside the log to the plan, and reports whether any of them has the named secret.
func (p *RedactionPlan) addFiles(h *Home) (found bool, err error) {
	files, err := h.scrubFiles(*p.scrub)
	if err != nil {
		return false, err
	}
	cleaned := map[string]bool{h.Path(): true, h.linkPath(): true, h.mirrorPath(): true}
	for _, file := range files {
		cleaned[file.path] = true
		p.Changed = append(p.Changed, Place{File: file.path})
	}
	holders, err := h.filesWith(p.named)
	for _, holder := range holders {
		if disk.IsUnder(holder.File, h.IndexDir()) {
			continue // it is derived again, and its search text is in lower case
		}
		found = true
		if !cleaned[holder.File] {
			p.Left = append(p.Left, holder)
		}
	}
	return found, err
}

// CheckRedacted reads every file again, since success is a promise that the named secret is in none of them.
func (h *Home) CheckRedacted(p *RedactionPlan) error {
	holders, err := h.filesWith(p.named)
	if err != nil || len(holders) == 0 {
		return h.Explain(err)
	}
	return fault.New(fault.Conflict, "the log was redacted, but the secret is still in %s", p.describe(holders)).
		WithHint("edit or delete a file that is not td's own; for the index, find the other spelling with td search")
}

// filesWith lists the store's files that have a secret.
func (h *Home) filesWith(secret string) ([]Place, error) {
	if secret == "" {
		return nil, nil
	}
	var holders []Place
	err := h.eachFile(func(path string, _ fs.FileInfo, data []byte) error {
		if mentions(data, secret) {
			holders = append(holders, Place{File: path})
		}
		return nil
	})
	return holders, err
}

// eachFile reads every regular file in the store's directories.
func (h *Home) eachFile(use func(path string, info fs.FileInfo, data []byte) error) error {
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return ignoreMissing(err)
		}
		info, err := entry.Info()
		if err != nil {
			return ignoreMissing(err)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return ignoreMissing(err)
		}
		return use(path, info, data)
	}
	for _, dir := range h.dirs() {
		// The separator makes the walk follow a directory that is a symbolic link.
		if err := filepath.WalkDir(dir+string(filepath.Separator), visit); err != nil {
			return err
		}
	}
	return nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
