package engine

import (
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
)

const (
	PolicyKey = "review.policy"
	LeaseKey  = "session.lease"
)

// DefaultOf is a setting's value until someone sets it.
func DefaultOf(key string) string {
	switch key {
	case PolicyKey:
		return string(review.Default)
	case AutoLocksKey:
		return string(AutoWarn)
	case IgnoreLocksKey:
		return defaultIgnored
	case LeaseKey:
		return "2h"
	default:
		return ""
	}
}

func (t *Txn) Setting(key string) string {
	if t.settings == nil {
		t.settings = map[string]string{}
		for _, stored := range t.Settings().All() {
			t.settings[stored.Key] = stored.Value
		}
	}
	if value, set := t.settings[key]; set {
		return value
	}
	return DefaultOf(key)
}

func (t *Txn) Policy() review.Policy { return review.Policy(t.Setting(PolicyKey)) }

func (t *Txn) lease() time.Duration {
	lease, _ := text.ParseDuration(t.Setting(LeaseKey)) // checked when set
	return lease
}
