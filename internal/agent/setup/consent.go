package setup

import (
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent/setup/edit"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/session"
)

// Auto-capture is switched on in a file of the user's own, and not in the hook's
// command, so that committed settings never send a teammate's prompts anywhere.
// The file maps a store's path, or "user" for all, to each agent's back end.

// Capture returns the back end that the user chose for an agent in this
// project. It is empty where auto-capture is off.
func (p Place) Capture(kind session.Kind) model.Backend {
	if backend := p.captureIn(kind, Project); backend != "" {
		return backend
	}
	return p.captureIn(kind, User)
}

func (p Place) captureIn(kind session.Kind, scope Scope) model.Backend {
	if p.home() == "" {
		// The file's path would be relative, so a cloned project could bring the file and consent for the user.
		return ""
	}
	chosen := readJSON(p.consentFile()).Map()[p.consentKey(scope)]
	backend, _ := model.ParseBackend(chosen.Get(string(kind)).Str)
	return backend
}

// consentPart records the user's choice of a back end, or removes it if that is empty.
func (p Place) consentPart(kind session.Kind, scope Scope, backend model.Backend) part {
	keys := []string{p.consentKey(scope), string(kind)}
	consent := jsonPart(p.consentFile(),
		func(doc *edit.JSON) error {
			doc.Remove(keys, func(chosen gjson.Result) bool { return chosen.Str != string(backend) })
			return doc.Add(keys, `"`+string(backend)+`"`)
		},
		func(doc *edit.JSON) { doc.Remove(keys, anything) })
	if backend == "" {
		return consent.absent()
	}
	return consent
}

func (p Place) consentFile() string {
	return filepath.Join(p.location(User).UserDir("XDG_CONFIG_HOME", ".config"), "tandem", "capture.json")
}

func (p Place) consentKey(scope Scope) string {
	if scope == User {
		return string(User)
	}
	return p.Store
}
