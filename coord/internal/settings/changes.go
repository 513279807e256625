package settings

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// settingChangesKept is how many changes a setting's record keeps. Most commands
// read that record, so it must stay small. The log has every change.
const settingChangesKept = 20

// storeSetting stores a value and, if that is a change, who made it.
func storeSetting(t *engine.Txn, key, value string) {
	was := t.Setting(key)
	stored, _ := t.Settings().Get(key)
	stored.Key, stored.Value = key, value
	if value != was {
		stored.Count++
		change := store.SettingChange{
			At: t.Now, Session: t.Me.ID, Agent: t.Me.Actor.Kind, Text: describeSettingChange(t, key, was, value),
		}
		kept := stored.Changes[max(0, len(stored.Changes)-settingChangesKept+1):]
		stored.Changes = append(slices.Clip(kept), change)
	}
	t.Settings().Put(key, stored)
}

func describeSettingChange(t *engine.Txn, key, was, value string) string {
	const longest = 100
	did := fmt.Sprintf("set %s to %q", key, text.Clip(value, longest))
	if value == "" {
		did = "unset " + key
	}
	if was != "" {
		did += fmt.Sprintf(", which was %q", text.Clip(was, longest))
	}
	return fmt.Sprintf("%s (%s) %s", t.Me.ID, engine.DescribeActor(t.Me), did)
}

// SettingChanges shows the latest changes to the settings as entries that belong to no issue.
func SettingChanges(t *engine.Txn) []journal.Entry {
	var entries []journal.Entry
	for _, setting := range t.Settings().All() {
		for i, change := range slices.Backward(setting.Changes) {
			number := setting.Count - len(setting.Changes) + i + 1
			entries = append(entries, journal.Entry{
				ID:   journal.EntryID(fmt.Sprintf("%s-%d", setting.Key, number)),
				Type: journal.Audit, Text: change.Text, Session: change.Session, Agent: change.Agent, At: change.At,
			})
		}
	}
	return entries
}

// WithSettingChanges merges the changes to settings into entries that are newest first, and
// keeps at most limit of the result. A limit of 0 keeps all.
func WithSettingChanges(t *engine.Txn, entries []journal.Entry, limit int) []journal.Entry {
	for _, change := range SettingChanges(t) {
		at := slices.IndexFunc(entries, func(entry journal.Entry) bool { return entry.At.Before(change.At) })
		if at < 0 {
			at = len(entries)
		}
		entries = slices.Insert(entries, at, change)
	}
	if limit > 0 && len(entries) > limit {
		return entries[:limit]
	}
	return entries
}
