package log

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// The kinds of file that are set aside beside the log or its link, named log.jsonl.KIND-TIME.
const (
	// kindDiverged has transactions that the log lacks, and waits for doctor --fix to join it.
	kindDiverged = "diverged"
	// kindJoined is a diverged copy that has been joined.
	kindJoined = "joined"
	// kindReplaced is a link that the first release put aside without comparing it with the log.
	kindReplaced = "replaced"
	// kindDamaged is a log as it was before it was salvaged.
	kindDamaged = "damaged"
	// kindFormer is the history that a clone had before it joined a team that shares none of it.
	kindFormer = "former"
	// kindTorn is an unfinished last line or transaction.
	kindTorn = "torn"
)

func asideName(kind string) string {
	return fmt.Sprintf("%s.%s-%d", fileName, kind, time.Now().UnixNano())
}

// asides returns the paths of the files that were set aside, by kind, the oldest first.
func (h *Home) asides() map[string][]string {
	found := map[string][]string{}
	for _, dir := range h.dirs() {
		entries, _ := os.ReadDir(dir) // a directory that git clean has removed has none
		for _, entry := range entries {
			suffix, isOurs := strings.CutPrefix(entry.Name(), fileName+".")
			kind, _, hasTime := strings.Cut(suffix, "-")
			if isOurs && hasTime {
				found[kind] = append(found[kind], filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

// setAside stores data in the git directory or, if a sandbox forbids that, beside the log.
func (h *Home) setAside(kind string, data []byte, like fs.FileInfo) (path string, err error) {
	for _, dir := range h.dirs() {
		path = filepath.Join(dir, asideName(kind))
		err = replaceFile(path, data, like)
		if err == nil {
			break
		}
	}
	return path, err
}

// Diverged lists the copies of the log that wait to be joined to it.
func (h *Home) Diverged() []string { return h.asides()[kindDiverged] }

// warnOfDiverged makes every command say that there is history which it cannot see.
func (h *Home) warnOfDiverged(paths ...string) {
	for _, path := range paths {
		h.WarnOnce(path, "the log has diverged: "+path+" has history that is missing here; join it with: td doctor --fix")
	}
}

// SetAsideRecovered is for a log that was overwritten with an older one, when it had so many records. It sets
// aside the log followed by a record of what was lost, as a diverged copy, and tells the user. The lock must be held.
func (f *File) SetAsideRecovered(recovered Record, had int64) error {
	h := f.home
	older, err := readWhole(f.file)
	if err != nil {
		return h.Explain(err)
	}
	newer := older.extended()
	if err := newer.add(recovered); err != nil {
		return err
	}
	path, err := h.setAside(kindDiverged, newer.data, older.info)
	if err != nil {
		return h.Explain(err)
	}
	h.Warn(fmt.Sprintf("%s had %d records and was overwritten with %d; the index knew what the rest had done",
		h.Path(), had, recovered.Seq-1))
	h.warnOfDiverged(path)
	return h.Explain(h.dropIndex())
}
