package log

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/store/storedir"
)

func TestASecretIsFoundWhereverItIsInAFile(t *testing.T) {
	const secret, escaped = "a<b>c secret", `a\u003cb\u003ec secret`
	h := &Home{Dirs: &storedir.Dirs{Dir: t.TempDir()}}
	holders := func(content string) int {
		if err := os.WriteFile(filepath.Join(h.Dir, "file"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		found, err := h.filesWith(secret)
		if err != nil {
			t.Fatal(err)
		}
		return len(found)
	}
	for _, at := range []int{0, searchWindow - len(escaped), searchWindow - 1, searchWindow, 2*searchWindow - 3} {
		before := strings.Repeat(".", at)
		if holders(before+escaped) != 1 || holders(before+secret+before) != 1 {
			t.Errorf("the secret was missed at byte %d", at)
		}
		if holders(before+secret[1:]) != 0 {
			t.Errorf("the secret was found at byte %d of a file that lacks it", at)
		}
	}
}
