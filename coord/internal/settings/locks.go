package settings

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/workspace"
)

func acceptAutoLocks(_ *engine.Txn, value string) (string, error) {
	auto := engine.AutoLocks(strings.ToLower(strings.TrimSpace(value)))
	if known := []engine.AutoLocks{engine.AutoWarn, engine.AutoExclusive, engine.AutoOff}; !slices.Contains(known, auto) {
		return "", fault.New(fault.InvalidInput, "%s cannot be %q", engine.AutoLocksKey, text.Clip(value, 40)).
			WithHint("use one of: %s", text.Join(known, ", "))
	}
	return string(auto), nil
}

func acceptIgnored(_ *engine.Txn, value string) (string, error) {
	var patterns []workspace.Pattern
	for word := range strings.FieldsSeq(strings.Join(workspace.SplitPatterns(value), " ")) {
		pattern, err := workspace.ParsePattern(word)
		if err != nil {
			return "", err
		}
		patterns = append(patterns, pattern)
	}
	return text.Join(patterns, " "), nil
}
