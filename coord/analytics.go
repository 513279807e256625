package coord

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// Analytics counts which commands are used and which fail. It keeps names and
// error codes, never arguments, in a small file that stays on this machine.
// TD_ANALYTICS=false turns it off.
type Analytics struct{ p *Project }

// Analytics returns the handle.
func (p *Project) Analytics() Analytics { return Analytics{p} }

// When the file passes this size it becomes the older of two, and a new one starts.
const maxAnalytics = 256 << 10

func (a Analytics) files() (newer, older string) {
	newer = a.p.store.RunPath("analytics.tsv")
	return newer, newer + ".1"
}

// Record notes that a command ran, and how it ended. It never fails the command.
func (a Analytics) Record(command string, outcome error) {
	if on, err := strconv.ParseBool(a.p.getenv("TD_ANALYTICS")); err == nil && !on {
		return
	}
	var code fault.Code
	if outcome != nil {
		code = fault.From(outcome).Code
	}
	newer, older := a.files()
	f, err := os.OpenFile(newer, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if errors.Is(err, fs.ErrNotExist) && os.Mkdir(filepath.Dir(newer), 0o777) == nil {
		a.Record(command, outcome)
	}
	if err != nil {
		return
	}
	fmt.Fprintf(f, "%s\t%s\n", command, code)
	info, err := f.Stat()
	if _ = f.Close(); err == nil && info.Size() > maxAnalytics {
		_ = os.Rename(newer, older)
	}
}

// CommandUse is how often one command ran, and how it failed.
type CommandUse struct {
	Command  string `json:"command"`
	Runs     int    `json:"runs"`
	Failures int    `json:"failures"`
	// Errors counts the failures by their code.
	Errors map[string]int `json:"errors"`
}

// Report lists the commands, the most used first.
func (a Analytics) Report() ([]CommandUse, error) {
	uses := map[string]CommandUse{}
	newer, older := a.files()
	for _, path := range []string{older, newer} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			command, code, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			use, seen := uses[command]
			if !seen {
				use = CommandUse{Command: command, Errors: map[string]int{}}
			}
			if use.Runs++; code != "" {
				use.Failures++
				use.Errors[code]++
			}
			uses[command] = use
		}
	}
	return listOf(slices.SortedFunc(maps.Values(uses), func(a, b CommandUse) int {
		return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.Command, b.Command))
	})), nil
}

// Clear forgets what was recorded.
func (a Analytics) Clear() error {
	newer, older := a.files()
	return errors.Join(os.RemoveAll(newer), os.RemoveAll(older))
}
