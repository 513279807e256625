package setup

import (
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
)

// rightsParts are what --permissions adds.
func rightsParts(wiring agent.Wiring) []part {
	var parts []part
	for _, grant := range wiring.Rights.Grants {
		parts = append(parts, jsonPart(grant.Path,
			func(doc *edit.JSON) error { return addGrant(doc, grant) },
			func(doc *edit.JSON) { removeGrant(doc, grant) }))
	}
	for _, file := range wiring.Rights.Files {
		parts = append(parts, ownFile{path: file.Path, comment: "#", body: file.Text}.part())
	}
	table := serverTable(wiring.Server)
	for _, member := range wiring.Rights.Server {
		parts = append(parts, part{
			path:   wiring.Server.Path,
			add:    func(text string) (string, error) { return table.AddSetting(text, member.Key, member.Value) },
			remove: func(text string) (string, error) { return table.RemoveSetting(text, member.Key, member.Value), nil },
		})
	}
	return parts
}

// grantedParts are those of rightsParts that the settings have.
func grantedParts(wiring agent.Wiring) []part {
	return slices.DeleteFunc(rightsParts(wiring), func(right part) bool { return !right.isPresent() })
}

// addGrant adds a grant's settings. A list element that the user already had is added a second time,
// so that removeGrant, which takes out one copy, leaves theirs.
func addGrant(doc *edit.JSON, grant agent.Grant) error {
	grantedBefore := hasSetting(doc, grant.Settings[0])
	for _, setting := range grant.Settings {
		var err error
		switch {
		case !setting.InList:
			err = doc.Add(setting.Keys, setting.Value)
		case !grantedBefore || !hasSetting(doc, setting):
			err = doc.Append(setting.Keys, setting.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// removeGrant takes out one copy of each setting, if the first setting shows that set-up made the grant.
func removeGrant(doc *edit.JSON, grant agent.Grant) {
	if !hasSetting(doc, grant.Settings[0]) {
		return
	}
	for _, setting := range grant.Settings {
		keys := setting.Keys
		if setting.InList {
			keys = append(slices.Clip(keys), "*")
		}
		removed := false
		doc.Remove(keys, func(found gjson.Result) bool {
			if removed {
				return false
			}
			removed = sameValue(found, setting.Value)
			return removed
		})
	}
}

func hasSetting(doc *edit.JSON, setting agent.Setting) bool {
	found := doc.Get(setting.Keys...)
	if !setting.InList {
		return sameValue(found, setting.Value)
	}
	return slices.ContainsFunc(found.Array(), func(element gjson.Result) bool { return sameValue(element, setting.Value) })
}

// sameValue ignores the order of members, which an agent may change when it saves its settings.
func sameValue(found gjson.Result, value string) bool {
	return reflect.DeepEqual(found.Value(), gjson.Parse(value).Value())
}
