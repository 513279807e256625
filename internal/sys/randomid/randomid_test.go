package randomid_test

import (
	"regexp"
	"testing"

	"github.com/tandem/tandem/internal/sys/randomid"
)

func TestNewDrawsAgainUntilAnIDIsFree(t *testing.T) {
	const takenDraws = 200
	var drawn []string
	got := randomid.New("td-", func(id string) bool {
		drawn = append(drawn, id)
		return len(drawn) <= takenDraws
	})
	if len(drawn) != takenDraws+1 || got != drawn[takenDraws] {
		t.Fatalf("got %s after %d draws", got, len(drawn))
	}
	form := regexp.MustCompile(`^td-[0-9a-f]{6}$`)
	for _, id := range drawn {
		if !form.MatchString(id) {
			t.Errorf("drew %q", id)
		}
	}
}
