package capture

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// FindTranscripts lists, newest first, the transcripts of conversations that may have begun in one of the worktrees or
// below it. It goes by directory names alone, so check each with [Transcript.BelongsTo].
func FindTranscripts(claudeDir string, worktrees []string) []string {
	projects := filepath.Join(claudeDir, "projects")
	dirs, _ := os.ReadDir(projects) // if it cannot be read, there are no transcripts
	var paths []string
	changed := map[string]time.Time{}
	for _, dir := range dirs {
		namedAfter := func(root string) bool { return strings.HasPrefix(dir.Name(), claudeDirName(root)) }
		if !slices.ContainsFunc(worktrees, namedAfter) {
			continue
		}
		files, _ := os.ReadDir(filepath.Join(projects, dir.Name()))
		for _, file := range files {
			info, err := file.Info()
			if err != nil || info.Size() == 0 || filepath.Ext(file.Name()) != ".jsonl" {
				continue
			}
			path := filepath.Join(projects, dir.Name(), file.Name())
			paths = append(paths, path)
			changed[path] = info.ModTime()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return paths
}

// BelongsTo reports whether the transcript found at path is of a conversation in one of the worktrees.
//
// Claude Code files shop/api and shop-api under the same name, so the directory recorded inside the transcript
// decides. But if the user has moved the project and its transcripts, that record is out of date, and the name decides.
func (t *Transcript) BelongsTo(path string, worktrees []string) bool {
	filedUnder := filepath.Base(filepath.Dir(path))
	moved := t.Dir == "" || !strings.HasPrefix(filedUnder, claudeDirName(t.Dir))
	for _, root := range worktrees {
		below, err := filepath.Rel(root, t.Dir)
		if err == nil && filepath.IsLocal(below) {
			return true
		}
		if moved && filedUnder == claudeDirName(root) {
			return true
		}
	}
	return false
}

// claudeDirName returns the name under which Claude Code files a directory's transcripts: the path with "-" for all
// but ASCII letters and digits. Claude Code cuts a long name and adds a hash, which is left out here.
func claudeDirName(dir string) string {
	const longest = 200
	name := strings.Map(func(r rune) rune {
		alphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		if alphanumeric && r <= unicode.MaxASCII {
			return r
		}
		return '-'
	}, dir)
	return name[:min(len(name), longest)]
}
