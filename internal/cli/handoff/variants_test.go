package handoff_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/cli/handoff"
)

func TestAFenceAndOldLineEndsChangeNothing(t *testing.T) {
	want := []string{"Lexer", "Units"}
	if got, err := handoff.Parse("```yaml\ndone:\n  - Lexer\n  - Units\n```\n"); err != nil || !slices.Equal(got.Done, want) {
		t.Errorf("fenced YAML gave %q, %v", got.Done, err)
	}
	if got := handoff.Lines("Lexer\rUnits\r"); !slices.Equal(got, want) {
		t.Errorf("a list with CR line ends gave %q", got)
	}
}
