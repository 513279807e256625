package store

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"testing"

	"github.com/tandem/tandem/internal/fault"
)

const (
	seedIssue  = `{"v":1,"seq":1,"changes":[{"table":"issue","key":"td-a1","set":{"id":"td-a1","title":"One","depends_on":["td-b2"]}}]`
	seedEntry  = `{"v":1,"seq":2,"changes":[{"table":"entry","key":"ev-a1-1","set":{"id":"ev-a1-1","issue_id":"td-a1","message":"x"}}]`
	seedPatch  = `{"v":1,"seq":3,"changes":[{"table":"issue","key":"td-a1","set":{"status":"closed","title":null},"was":{}}]`
	seedPart   = `{"v":2,"seq":1,"id":"a","changes":[{"table":"issue","key":"td-a1","set":{"id":"td-a1"}}]`
	seedCommit = `{"v":2,"seq":2,"id":"a","part":1,"commit":true,"changes":[]`
	seedRemove = `{"v":1,"seq":4,"changes":[{"table":"focus","key":"ses_1","was":{}}]`
)

// seal ends each line in its checksum, which a fuzzer would never guess.
func seal(bodies []byte) (log []byte) {
	for body := range bytes.SplitSeq(bodies, []byte("\n")) {
		log = fmt.Appendf(append(log, body...), `,"crc":"%08x"}`+"\n", crc32.ChecksumIEEE(body))
	}
	return log
}

// Any file is either a log, whose index then equals its replay, or is refused
// as damaged or too new.
func FuzzLog(f *testing.F) {
	whole := seedIssue + "\n" + seedEntry + "\n" + seedPatch + "\n" + seedRemove
	for _, seed := range []string{"", seedIssue, seedEntry, whole, `{"v":2`, `{"v":3`, seedPart, seedPart + "\n" + seedCommit} {
		f.Add([]byte(seed), true)
		f.Add(seal([]byte(seed)), false)
	}
	f.Fuzz(func(t *testing.T, log []byte, sealed bool) {
		if sealed {
			log = seal(log)
		}
		s := New(Options{Dir: t.TempDir()})
		if err := os.WriteFile(s.LogPath(), log, 0o600); err != nil {
			t.Fatal(err)
		}
		err := s.View(t.Context(), func(tx *Tx) error {
			for _, issue := range tx.Issues().All() {
				tx.Entries().Of(issue.ID)
			}
			return nil
		})
		if err == nil && len(log) > 0 {
			err = s.Verify(t.Context())
		}
		if err != nil && !fault.Is(err, fault.DamagedLog) && !fault.Is(err, fault.UpgradeRequired) {
			t.Fatal(err)
		}
	})
}
