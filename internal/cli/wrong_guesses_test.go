package cli

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestAWrongGuessIsToldTheRightCommand(t *testing.T) {
	for guess, want := range map[string]string{
		"msg":                    "td comment",
		"pr":                     "td export-pr",
		"sync":                   "td workspace sync",
		"workspace exec":         "td workspace new",
		"land --dry-run":         "td check",
		"events list --since 1h": "td digest",
		"create --file PLAN.md":  "td import",
		"lsit":                   "| list",
		"zq":                     "list the commands", // Any two letters are two mistakes away from "ws".
	} {
		out, status := runIn(t, t.TempDir(), append(strings.Fields(guess), "--json")...)
		if hint := gjson.Get(out, "error.hint").Str; status != 2 || !strings.Contains(hint, want) {
			t.Errorf("td %s exits %d, and its hint lacks %q: %s", guess, status, want, out)
		}
	}
}
