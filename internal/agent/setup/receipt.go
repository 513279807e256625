package setup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tandem/tandem/internal/sys/atomicfile"
)

// A receipt lets uninstalling restore a file byte for byte. Taking Tandem's parts out gives the "bare" text,
// which may differ from the original: it has lost an empty "hooks": {} that the user had, for instance.
// The receipt holds only that difference, never the user's settings. Most files need none, which is the zero value.
type receipt struct {
	// Bare is the checksum of the text that Edits apply to.
	Bare  string       `json:"bare"`
	Edits []udiff.Edit `json:"edits"`
}

func newReceipt(bare string, original content) *receipt {
	if original == contentOrNone(bare) {
		return &receipt{}
	}
	return &receipt{Bare: checksum(bare), Edits: udiff.Strings(bare, original.text)}
}

// restore gives the file as it was before set-up, if nobody has changed it since.
func (p Place) restore(path, bare string) content {
	var kept receipt
	err := json.Unmarshal([]byte(readText(p.receiptFile(path))), &kept)
	if err != nil || kept.Bare != checksum(bare) {
		return contentOrNone(bare)
	}
	original, err := udiff.Apply(bare, kept.Edits)
	if err != nil {
		return contentOrNone(bare)
	}
	return content{text: original, exists: true}
}

// saveReceipt stores a file's receipt, or deletes the stored one if this is the zero receipt.
// It may fail quietly: without a receipt, uninstalling still removes all that is Tandem's.
func (p Place) saveReceipt(path string, r receipt) {
	file := p.receiptFile(path)
	if r.Bare != "" {
		encoded, _ := json.Marshal(r)
		_ = atomicfile.Write(file, encoded, 0o600)
		return
	}
	if err := os.Remove(file); err == nil {
		p.removeEmptyDirs(resolve(file))
	}
}

func (p Place) receiptFile(path string) string {
	state := p.location(User).UserDir("XDG_STATE_HOME", filepath.Join(".local", "state"))
	return filepath.Join(state, "tandem", "setup", checksum(path)+".json")
}

func checksum(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }
