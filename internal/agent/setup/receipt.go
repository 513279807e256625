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

// A receipt lets uninstalling restore a file to the byte where removing
// Tandem's parts would not: they leave no sign of whether an empty "hooks": {}
// was there before. It holds only that difference, never the user's settings.
// Most files need none, which is the zero value.
type receipt struct {
	// Bare is the checksum of the text that Edits apply to.
	Bare  string       `json:"bare"`
	Edits []udiff.Edit `json:"edits"`
}

func newReceipt(bare string, original content) *receipt {
	if original == (content{bare, bare != ""}) {
		return &receipt{}
	}
	return &receipt{Bare: checksum(bare), Edits: udiff.Strings(bare, original.text)}
}

// restore gives the file as it was before set-up, if nobody has changed it since.
func (p Place) restore(path, bare string) content {
	var kept receipt
	if json.Unmarshal([]byte(readText(p.receiptFile(path))), &kept) == nil && kept.Bare == checksum(bare) {
		if original, err := udiff.Apply(bare, kept.Edits); err == nil {
			return content{original, true}
		}
	}
	return content{bare, bare != ""}
}

// keepReceipt may fail quietly: without a receipt, uninstalling still removes all that is Tandem's.
func (p Place) keepReceipt(path string, keep *receipt) {
	file := p.receiptFile(path)
	switch {
	case keep == nil:
	case keep.Bare != "":
		encoded, _ := json.Marshal(keep)
		_ = atomicfile.Write(file, encoded, 0o600)
	default:
		if err := os.Remove(file); err == nil {
			p.removeEmptyDirs(resolve(file))
		}
	}
}

func (p Place) receiptFile(path string) string {
	state := p.site(User).UserDir("XDG_STATE_HOME", filepath.Join(".local", "state"))
	return filepath.Join(state, "tandem", "setup", checksum(path)+".json")
}

func checksum(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }
