package analytics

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

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
)

// maxFileSize bounds the record. A file that passes it becomes the older of two, and a new one is started.
const maxFileSize = 256 << 10

// files returns the two files of the record. Each line has a command, a tab, and the error code if it failed.
func files(p *engine.Project) (newer, older string) {
	newer = p.Store.RunPath("analytics.tsv")
	return newer, newer + ".1"
}

// Record notes that a command ran, and how it ended. It ignores its own errors, which must not fail the command.
func Record(p *engine.Project, command string, outcome error) {
	enabled, err := strconv.ParseBool(p.Getenv("TD_ANALYTICS"))
	if err == nil && !enabled {
		return
	}
	var code fault.Code
	if outcome != nil {
		code = fault.From(outcome).Code
	}
	newer, older := files(p)
	// Only run/ itself is made. MkdirAll would also make the store's directory, in a project that has none.
	_ = os.Mkdir(filepath.Dir(newer), 0o777)
	f, err := os.OpenFile(newer, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return
	}
	fmt.Fprintf(f, "%s\t%s\n", command, code)
	info, err := f.Stat()
	_ = f.Close()
	if err == nil && info.Size() > maxFileSize {
		_ = os.Rename(newer, older)
	}
}

// Report lists the commands, the most used first.
func Report(p *engine.Project) ([]api.CommandUse, error) {
	uses := map[string]api.CommandUse{}
	newer, older := files(p)
	for _, path := range []string{older, newer} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			command, code, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			use, seen := uses[command]
			if !seen {
				use = api.CommandUse{Command: command, Errors: map[string]int{}}
			}
			use.Runs++
			if code != "" {
				use.Failures++
				use.Errors[code]++
			}
			uses[command] = use
		}
	}
	report := slices.SortedFunc(maps.Values(uses), func(a, b api.CommandUse) int {
		return cmp.Or(b.Runs-a.Runs, cmp.Compare(a.Command, b.Command))
	})
	return lists.NonNil(report), nil
}

// Clear forgets what was recorded.
func Clear(p *engine.Project) error {
	newer, older := files(p)
	return errors.Join(os.RemoveAll(newer), os.RemoveAll(older))
}
