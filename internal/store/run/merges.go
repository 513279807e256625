package run

import (
	"encoding/json"
	"os"
)

const mergesFile = "merges.json"

// Merges returns the outcomes that were last passed to KeepMerges.
func (f *Files) Merges() map[string][]string {
	var outcomes map[string][]string
	content, err := os.ReadFile(f.RunPath(mergesFile))
	if err != nil || json.Unmarshal(content, &outcomes) != nil {
		return nil
	}
	return outcomes
}

// KeepMerges notes the outcomes of a conflict forecast's merges, so that the next need not make them again.
func (f *Files) KeepMerges(outcomes map[string][]string) {
	content, err := json.Marshal(outcomes)
	if err == nil {
		err = f.write(f.RunPath(mergesFile), content)
	}
	if err != nil {
		f.dirs.Trace("could not keep the forecast's merges", "err", err)
	}
}
