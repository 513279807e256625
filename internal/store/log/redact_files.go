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
	err := h.eachFile(func(path string) error {
		isCopy := strings.HasPrefix(filepath.Base(path), fileName+".")
		if !isCopy && !disk.IsUnder(path, h.RunDir()) {
			return nil
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		var clean []byte
		if isCopy {
			clean, err = scrub.log(data)
		} else {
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
	window := make([]byte, searchWindow+longestSpelling(secret))
	err := h.eachFile(func(path string) error {
		found, err := fileMentions(path, secret, window)
		if found {
			holders = append(holders, Place{File: path})
		}
		return err
	})
	return holders, err
}

// searchWindow is how many new bytes of a file are searched at a time.
const searchWindow = 1 << 20

func longestSpelling(text string) int {
	longest := 0
	for _, spelling := range spellings(text) {
		longest = max(longest, len(spelling))
	}
	return longest
}

// fileMentions reads a file through a window. That is longer than a step by the longest spelling of the text, so one
// that lies across two steps is found too.
func fileMentions(path, text string, window []byte) (bool, error) {
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	for offset := int64(0); ; offset += searchWindow {
		length, err := file.ReadAt(window, offset)
		switch {
		case mentions(window[:length], text):
			return true, nil
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, err
		}
	}
}

// eachFile hands use every regular file in the store's directories. It passes over one that has gone meanwhile.
func (h *Home) eachFile(use func(path string) error) error {
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return ignoreMissing(err)
		}
		return ignoreMissing(use(path))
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
