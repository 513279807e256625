package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/spool"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) exportCommand() *cobra.Command {
	var (
		req    coord.Export
		output string
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write out the whole history, as JSON that td imports or as Markdown",
		Example: "  td export -o backup.json\n  td export --format md --task td-a1b2c3",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			write := func(w io.Writer) (issues int, err error) { return project.Archives().Write(ctx, w, req) }
			switch {
			case output != "" && output != "-":
				return a.exportTo(output, project.StoreDir(), write)
			case req.Markdown && a.json:
				return exportAsJSONString(a.Stdout, write)
			default:
				_, err := write(a.Stdout)
				return err
			}
		}),
	}
	flags := cmd.Flags()
	flags.VarP(parsed(&req.Markdown, "json|md", isMarkdown), "format", "f",
		"json (the default), or md for people to read")
	flags.Var(parsedList(&req.Issues, "id", verbatim[string]), "task", "only this issue (repeatable)")
	flags.StringVarP(&output, "output", "o", "", "write to this `file`, and not to stdout")
	aliasFlags(cmd, map[string][]string{"task": {"issue", "id"}})
	ignoreFlags(cmd, "all")
	return cmd
}

func isMarkdown(format string) (bool, error) {
	switch strings.ToLower(format) {
	case "json":
		return false, nil
	case "md", "markdown":
		return true, nil
	default:
		return false, fault.New(fault.Usage, "unknown format %q", format).WithHint("use json or md")
	}
}

// exporter writes an export, and returns how many issues it has.
type exporter func(io.Writer) (issues int, err error)

// exportAsJSONString prints {"markdown":"..."}. It encodes a line at a time, since the whole may not fit in memory.
func exportAsJSONString(stdout io.Writer, write exporter) error {
	var document spool.Spool
	defer document.Close()
	if _, err := write(&document); err != nil {
		return err
	}
	out := bufio.NewWriter(stdout)
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, `{"markdown":"`)
	for lines := bufio.NewReader(document.Reader()); ; {
		line, err := lines.ReadString('\n')
		quoted.Reset()
		_ = encoder.Encode(line) // any string can be encoded
		fmt.Fprintf(out, "%s", text.SafeJSON(quoted.Bytes()[len(`"`):quoted.Len()-len("\"\n")]))
		if err != nil {
			break
		}
	}
	fmt.Fprintln(out, `"}`)
	return cmp.Or(document.Err(), out.Flush())
}

// exportTo writes an export to a file. An earlier export stays in place until the new one is whole.
func (a *app) exportTo(path, storeDir string, write exporter) error {
	type answer struct {
		Action string `json:"action"`
		Path   string `json:"path"`
		Issues int    `json:"issues"`
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		// The file exists. An earlier export may be replaced, but not one of the store's own files, such as the log.
		target, _ = filepath.Abs(resolved)
		isExport := filepath.Ext(target) == ".json" || filepath.Ext(target) == ".md"
		if filepath.Dir(target) == storeDir && !isExport {
			return fault.New(fault.Forbidden, "%s is part of the store", path).WithHint("export to another file")
		}
	}
	var issues int
	err := atomicfile.Rewrite(target, func(w io.Writer) (err error) {
		issues, err = write(w)
		return err
	})
	if _, isOurs := errors.AsType[*fault.Error](err); isOurs {
		return err // it is about the project, such as an issue that does not exist
	} else if err != nil {
		return fault.New(fault.Failed, "cannot write %s: %w", path, err)
	}
	return emit(a, answer{"exported", path, issues}, func(p *page) {
		p.line("EXPORTED %s to %s", text.Count(issues, "issue"), path)
	})
}
